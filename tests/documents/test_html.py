"""HTML formatting that changes the value of an answer."""

import pytest
from support.downloads import ONE, Upload, write_canvas_download
from support.helpers import index_by_id
from support.writeups import add_headings

import grader

FRACTION = "<math><mfrac><mn>37</mn><mn>137</mn></mfrac></math>"
TEX = "<annotation encoding='application/x-tex'>\\frac{37}{137}</annotation>"

HTML_ANSWERS = [
    ("4.4b", "0.1<sup>2</sup>", "0.01"),
    ("4.4c", "10<sup class='a'>-100</sup>", "1e-100"),
    ("4.4b", "<math><msup><mn>0.1</mn><mn>2</mn></msup></math>", "0.01"),
    ("4.9a", FRACTION, "0.2700730"),
    ("4.9a", "<math><mn>0</mn><mo>.</mo><mn>27</mn></math>", "0.27"),
    (
        "4.9a",
        f"<span class='katex'><math><semantics><mn>37</mn>{TEX}</semantics></math>"
        "<span class='katex-html'>13737</span></span>",
        "0.2700730",
    ),
    ("4.9a", "<script type='math/tex'>\\frac{37}{137}</script>", "0.2700730"),
    ("4.9a", "<del>0.59</del> 0.27", "0.27"),
    ("4.9a", "<strike>0.59</strike> 0.27", "0.27"),
    ("4.9a", "<span style='text-decoration: line-through'>0.59</span> 0.27", "0.27"),
    (
        "4.8.method",
        "<input type=checkbox> KNN<br><input type=checkbox checked> logistic regression",
        "logistic regression",
    ),
]


@pytest.mark.parametrize(("id", "html", "expected"), HTML_ANSWERS)
def test_html_is_read_identically_in_a_page_and_in_a_text_entry(
    check_text, tmp_path, id, html, expected
):
    headings = add_headings(id, "").replace("#", "").split("\n\n")
    page = "".join(f"<h2>{heading}</h2>" for heading in headings) + f"<p>{html}</p>"
    download = write_canvas_download(
        tmp_path / "class.zip", [Upload(ONE, text_entry=f"<p>{id}: {html}</p>")]
    )
    for result in (check_text(page, "hw.html"), *grader.grade(download)):
        verdict = index_by_id(result)[id]
        assert (verdict.status, verdict.read_as) == ("correct", expected)


def test_answers_in_a_knitted_page_cite_their_line_numbers(check_text):
    page = """<html><head><script>var answer = 0.9;</script></head><body>
<div id="TOC"><ul><li>Question 7</li></ul></div>
<h2>Question 6</h2>
<ol style="list-style-type: lower-alpha"><li>What is the chance of an A for this student?</li></ol>
<pre class="r"><code>plogis(-0.5)</code></pre>
<pre><code>## [1] 0.3775407</code></pre>
<ol start="2" type="a"><li><p>It is <span class="math">\\(X_1 = 50\\)</span> hours.</p></li></ol>
</body></html>"""
    assert [(a.status, a.source) for a in check_text(page, "s01.html").answers] == [
        ("correct", "line 6 of s01.html, from stored output only"),
        ("correct", "line 7 of s01.html"),
    ]
