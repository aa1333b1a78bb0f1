-- A gradebook as format 1 wrote it. Never change this: every later version must open it.
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE comments (
    student TEXT NOT NULL,
    key TEXT NOT NULL,  -- empty for a comment on the whole work
    text TEXT NOT NULL,
    PRIMARY KEY (student, key)
);
INSERT INTO "comments" VALUES('s01','4.4d','Say why.');
CREATE TABLE hand_marks (
    student TEXT NOT NULL,
    key TEXT NOT NULL,
    points TEXT NOT NULL,
    max_points TEXT NOT NULL,  -- these two are as they were when the mark was given
    answer TEXT NOT NULL,
    PRIMARY KEY (student, key)
);
INSERT INTO "hand_marks" VALUES('s01','4.4d','0.5','1','9d0075dde2c12648');
CREATE TABLE history (
    change INTEGER NOT NULL,  -- shared by the rows of one run or one decision
    at TEXT NOT NULL,
    kind TEXT NOT NULL,  -- the table that changed
    student TEXT NOT NULL,
    key TEXT NOT NULL,
    old TEXT NOT NULL,  -- JSON: the row's leading columns, or null
    new TEXT NOT NULL
);
INSERT INTO "history" VALUES(1,'2027-01-04T12:26:23+00:00','penalties','s01','late','null','["10","Handed in at 2026-10-06 09:00 UTC, 1 day late."]');
INSERT INTO "history" VALUES(2,'2027-01-04T12:26:23+00:00','hand_marks','s01','4.4d','null','["0.5","1","9d0075dde2c12648"]');
INSERT INTO "history" VALUES(2,'2027-01-04T12:26:23+00:00','comments','s01','4.4d','null','["Say why."]');
INSERT INTO "history" VALUES(3,'2027-01-04T12:26:23+00:00','penalties','s02','hand','null','["50",""]');
INSERT INTO "history" VALUES(4,'2027-01-04T12:26:23+00:00','students','s01','','["d2l-3301"]','["s01"]');
INSERT INTO "history" VALUES(4,'2027-01-04T12:26:23+00:00','students','s02','','["d2l-3302"]','["s02"]');
INSERT INTO "history" VALUES(4,'2027-01-04T12:26:23+00:00','marks','s01','4.7','["wrong","0","1"]','["correct","1","1"]');
CREATE TABLE marks (
    student TEXT NOT NULL,
    key TEXT NOT NULL,
    status TEXT NOT NULL,
    points TEXT NOT NULL,
    max_points TEXT NOT NULL,
    answer TEXT NOT NULL,  -- a digest that is equal for answers which deserve the same mark
    written TEXT NOT NULL,
    read_as TEXT NOT NULL,
    findings TEXT NOT NULL,  -- JSON
    picture BLOB NOT NULL,
    source TEXT NOT NULL,
    chart TEXT,  -- JSON
    meant TEXT NOT NULL,  -- JSON, or empty
    PRIMARY KEY (student, key)
);
INSERT INTO "marks" VALUES('s01','4.4d','review','0','1','9d0075dde2c12648','Few are near.','','[["free_prose","A person will mark this. Rubric: says how the fraction nearby changes with p, and what follows for the rows that KNN uses."]]',X'','',NULL,'');
INSERT INTO "marks" VALUES('s02','4.4d','review','0','1','0d206fedd223a551','No idea.','','[["free_prose","A person will mark this. Rubric: says how the fraction nearby changes with p, and what follows for the rows that KNN uses."]]',X'','',NULL,'');
INSERT INTO "marks" VALUES('s02','4.7','wrong','0','1','4ff9e99902d508d5','0.431','0.431','[["prior_left_out","The two groups are not equally common. Weight each density by its prior."]]',X'','',NULL,'[0.431]');
INSERT INTO "marks" VALUES('s01','4.7','correct','1','1','43cf2efa8a65e813','0.752','0.752','[]',X'','',NULL,'');
CREATE TABLE penalties (
    student TEXT NOT NULL,
    key TEXT NOT NULL,  -- 'late', or 'hand', which takes its place
    percent TEXT,  -- null if a person must decide
    reason TEXT NOT NULL,
    PRIMARY KEY (student, key)
);
INSERT INTO "penalties" VALUES('s01','late','10','Handed in at 2026-10-06 09:00 UTC, 1 day late.');
INSERT INTO "penalties" VALUES('s02','hand','50','');
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "settings" VALUES('assignment','{"format":1,"title":"","exercises":["4.4d","4.7"],"points":{},"edition":"","packs":[],"alone":false,"seed":"","variants":false,"secret_file":"/course/hw.secret","roster":"/course/r.csv","timeout":10.0,"deadline":"2026-10-05T23:59:00","time_zone":"UTC","late":{"percent_per_day":"10"},"extensions":{},"feedback":"hints","variables":{},"columns":{}}');
INSERT INTO "settings" VALUES('edition','"2"');
INSERT INTO "settings" VALUES('questions','[["4.4d","4.4d","1",true,false],["4.7","4.7","1",true,false]]');
INSERT INTO "settings" VALUES('not_checked','["4.1","4.2","4.3","4.5","4.6","4.8","4.9","4.10","4.11","4.12","4.13","4.14","4.15","4.16","build.confusion","build.knn","build.lda","build.logistic","build.naive_bayes","build.odds","build.qda","build.roc","lab.bikeshare","lab.caravan","lab.default","lab.smarket","mle","roc"]');
INSERT INTO "settings" VALUES('kept','[]');
INSERT INTO "settings" VALUES('missing','[["s03","Student Three",[],""]]');
INSERT INTO "settings" VALUES('grades.csv','"f8e11b2697be0c44c222fa7d5d460aae796bc8896152d7112910ab259a859dc6"');
INSERT INTO "settings" VALUES('review.csv','"9cbbb54a10115dbafd8ab156d8171e81198e687a427cb88298dfa93b637f5e20"');
CREATE TABLE students (student TEXT PRIMARY KEY, about TEXT NOT NULL);
INSERT INTO "students" VALUES('s01','{"person":["s01","Student One",["d2l-3301"],""],"receipt":"a5aae936c219","variant":["",""],"findings":[],"flags":[],"origin":"d2l-3301","attempted":["4.4","4.7"]}');
INSERT INTO "students" VALUES('s02','{"person":["s02","Student Two",["d2l-3302"],""],"receipt":"fe68320e6697","variant":["",""],"findings":[],"flags":[],"origin":"d2l-3302","attempted":["4.4","4.7"]}');
CREATE INDEX marks_by_question ON marks (key, status, answer, points, student);
CREATE INDEX history_by_change ON history (change);
COMMIT;
