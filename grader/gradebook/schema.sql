-- Schema version 1. Points are text, so that they stay exact. A key is an answer's id in its spec.

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);  -- JSON
CREATE TABLE students (student TEXT PRIMARY KEY, about TEXT NOT NULL);  -- JSON: a StudentRecord

-- Automatic marks. MarkRow has the same columns, in the same order.
CREATE TABLE marks (
    student TEXT NOT NULL,
    key TEXT NOT NULL,
    status TEXT NOT NULL,
    points TEXT NOT NULL,
    max_points TEXT NOT NULL,
    answer TEXT NOT NULL,  -- a digest that is equal for answers that deserve the same grade
    written TEXT NOT NULL,
    read_as TEXT NOT NULL,
    findings TEXT NOT NULL,  -- JSON
    picture BLOB NOT NULL,
    source TEXT NOT NULL,
    chart TEXT,  -- JSON
    meant TEXT NOT NULL,  -- JSON, or empty: Verdict.chart_values
    PRIMARY KEY (student, key)
);
CREATE INDEX marks_by_question ON marks (key, status, answer, points, student);

-- Manual grades, which override automatic marks.
CREATE TABLE hand_marks (
    student TEXT NOT NULL,
    key TEXT NOT NULL,
    points TEXT NOT NULL,
    max_points TEXT NOT NULL,  -- this and the answer digest are as they were when graded
    answer TEXT NOT NULL,  -- in a share of a total, followed by a space and the total's name
    PRIMARY KEY (student, key)
);

CREATE TABLE comments (
    student TEXT NOT NULL,
    key TEXT NOT NULL,  -- empty for a comment on the whole submission
    text TEXT NOT NULL,
    PRIMARY KEY (student, key)
);

CREATE TABLE penalties (
    student TEXT NOT NULL,
    key TEXT NOT NULL,  -- 'late' for the policy's penalty, or 'hand' for a manual override
    percent TEXT,  -- null if a person must decide
    reason TEXT NOT NULL,  -- for 'hand': empty until its submission is replaced, then that receipt
    PRIMARY KEY (student, key)
);

CREATE TABLE history (
    change INTEGER NOT NULL,  -- shared by the rows of one run or one decision
    at TEXT NOT NULL,
    kind TEXT NOT NULL,  -- the table that changed
    student TEXT NOT NULL,
    key TEXT NOT NULL,
    old TEXT NOT NULL,  -- JSON: the row's leading columns, or null
    new TEXT NOT NULL
);
CREATE INDEX history_by_change ON history (change);
