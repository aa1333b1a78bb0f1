"""Strip the markup around an answer: console prompts, Markdown, HTML and LaTeX layout."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache, lru_cache

ANSI_COLOR = r"\x1b\[[\d;]*m"
Rule = tuple[str, str | Callable[[re.Match[str]], str]]

PROMPT = r"^[ \t]*(?:>>>|>|In ?\[\d*\]:)(?: |$)"
SYMBOLS = {
    "*": "times cdot ast",
    "/": "div",
    "≈": "approx approxeq sim simeq cong doteq",
    "=": "equiv",
    "⇒": "implies Rightarrow Longrightarrow rightarrow to iff therefore "
    "Leftrightarrow Longleftrightarrow longrightarrow",
    "<": "lt le leq ll",
    ">": "gt ge geq gg",
    "≠": "ne neq",
    "±": "pm mp",
    "|": "mid vert",
    "√": "sqrt",
    "∫": "int",
    "π": "pi",
    "...": "dots ldots cdots",
    "\\frac": "frac dfrac tfrac cfrac",
    "": "left right big Big bigg Bigg bigl bigr",
    " ": "quad qquad displaystyle hline "
    "large Large boxed fbox text textbf textit mathbf mathrm bf rm it limits nonumber",
}
LATEX_REPLACEMENTS = {name: symbol for symbol, names in SYMBOLS.items() for name in names.split()}
LOOKALIKES = str.maketrans("−–‐‑×·⋅∙∗÷⁄∕∼~≃≅→⟹⇔⟺∴≤≥’‘", "----*****///≈≈≈≈⇒⇒⇒⇒⇒<>''")


def normalize_unicode_match(match: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", match[match.lastindex or 0])


CONSOLE: list[Rule] = [
    (ANSI_COLOR, ""),
    (r"^[ \t]*```\w*[ \t]*$|`+", ""),
    (r"\bOut ?\[\d*\]:|^[ \t]*#+>?", " "),
    (r"(?<![^\s:])\[1\][ \t]+(?=\S)|\[\d+,\]|\[,\d+\]|,? ?\bdtype ?= ?\w+", " "),
    # A pandas Series of one value, and below, an R vector of one value under its row name.
    (r"\A\s*\w+ {2,}(\S+)\n.*\bdtype: \w+", r"\1"),
    (r"(?<=\w) *<- ", " = "),
    (r" // [^\W\d].*| [:;]-?\)$", ""),  # a comment or an emoticon
    (r"\A\s*[1-9] *\n(?= *0\.\d+\s*\Z)", ""),
]
STRUCK_OUT = (
    r"(?is)(?<!~)~~(?!~)(?:(?!\n\s*\n).){1,500}?~~|<(s|del|strike)\b[^<>]{0,200}>.{0,500}?</\1>|"
    r"<(\w{1,9}) [^<>]{0,200}line-through[^<>]{0,200}>.{0,500}?</\2>|"
    r"\\(?:sout|[xb]?cancel)\{[^{}]{0,500}\}|(?:.\u0336)+"
)
EMPTY_BOX = r"(?:\\?\[ ?\\?\]|\( \)(?= \w)|[☐⬜○])"
TICKED_BOX = r"(?:\\?\[[xX*✓✔]\\?\]|\([xX]\)|[☑☒●]\ufe0f?)"
BOX = rf"(?<!\S)(?:{EMPTY_BOX}|{TICKED_BOX})"
# Formatting that changes the meaning. Line breaks are kept to preserve line numbers.
FORMATTING: list[Rule] = [
    (STRUCK_OUT, lambda match: " " + "\n" * match[0].count("\n")),
    (r"(?i)<sup\b[^<>]{0,200}>(.{0,50}?)</sup>", r"^(\1)"),
    (r"(?i)<sub\b[^<>]{0,200}>(.{0,50}?)</sub>", r"_{\1}"),
    (r"(?<=\d)\^([-−]?[\d./]{1,12})\^(?![\w(])", r"^(\1)"),  # a superscript in R Markdown
]
TAGS: list[Rule] = [
    (r"<!--(?s:.{0,2000}?)-->", " "),
    (r"(?i)<br ?/?>|</(tr|p|div)>", "\n"),
    (r"(?i)</?(b|i|u|p|em|strong|code|pre|span|div|mark|font|center|t[a-z]+)\b[^<>]{0,200}>", " "),
    (r"\\([*_#/])", r"\1"),
]
MARKDOWN: list[Rule] = [
    (r"^[ \t]*[-*+•–—][ \t]+(?=\S)", ""),
    (rf"^(?=.*{BOX}).*", lambda match: keep_ticked_options(match[0])),
    (r"(?<![\w)\]}%*])(\*{1,3}|_{1,3})(?=[^\s*])(.{1,500}?)(?<=[^\s*])\1(?![\w(*])", r"\2"),
    (r"\A\s*\*+|\*+(?=\.?\s*\Z)|(?<=[^\W\d]:)\*\*", ""),  # emphasis that began or ends outside
]
LATEX_LAYOUT: list[Rule] = [
    (r"\\(begin|end)\{\w+\*?\}(\{[clr| ]+\})?|\\(color|textcolor|tag|label)\{[\w.:]+\}", " "),
    (r"\\\\", "\n"),
    (r"\\?\$+|\\[()\[\]!]|\\$", ""),
    (r"\\(left|right)\.|\\[,;: ]|&", " "),
    (r"\\([%{}|])", r"\1"),
]
LATEX: list[Rule] = [
    (r"\{,\}", ","),
    (r"\\sqrt\s*\[\^?", r"\\sqrt["),
    (r"\\(?:text\w*|mbox)\s*\{([^{}]*)\}", r" \1 "),
    (r"\\(?:math\w+|operatorname|boldsymbol|bm|hat|widehat|bar|underline)\s*\{([^{}]*)\}", r" \1"),
    (r"\\(hat|widehat|bar)(?![a-zA-Z])", " "),
    (r"\\[dt]?frac\s*(\d)\s*(\d)", r"\\frac{\1}{\2}"),
    (r"\\([a-zA-Z]+)", lambda match: LATEX_REPLACEMENTS.get(match[1], f" {match[1]}")),
]
UNICODE: list[Rule] = [
    (
        r"[⁺⁻]?[⁰¹²³⁴-⁹]+(?:[ᐟ⁄/·.][⁰¹²³⁴-⁹]+)?",
        lambda match: f"^({normalize_unicode_match(match)})",
    ),
    (r"(\d*)([¼-¾⅐-⅞])", lambda match: f"({match[1] or 0}+{normalize_unicode_match(match)})"),
    (r"(?<![\d.])0·(?=\d)", "0."),
    (r"[\u00ad\u0302\u200b-\u200f\u2060\ufeff\"“”]", ""),
    (r"[=-]{1,2}>|<=>", "⇒"),
    (r"(?<=[\d%]) ?[✓✔✅👍🙂😀😊🎉][\ufe0f\U0001f3fb-\U0001f3ff]?", " "),
]


@cache
def compile_multiline(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.MULTILINE)


def apply_rules(text: str, rules: Iterable[Rule]) -> str:
    for pattern, replacement in rules:
        rule = compile_multiline(pattern)
        if rule.search(text):  # few apply, and `sub` is slow to start
            text = rule.sub(replacement, text)
    return text


def strip_prompts(text: str) -> str:
    """Drop commands that were pasted with their output. A block quote loses only its ">"."""
    lines = text.rstrip().split("\n")
    output = [n for n, line in enumerate(lines) if re.search(r"\w", line) and not is_prompt(line)]
    last = max(output, default=-1)
    kept = [line for n, line in enumerate(lines) if n > last or not is_prompt(line)]
    return apply_rules("\n".join(kept), [(PROMPT, "")])


def keep_ticked_options(line: str) -> str:
    """Drop the checkboxes and unticked options. If a box ends `line`, each follows its option."""
    boxes, labels = re.findall(BOX, line), re.split(BOX, line)
    caption = labels.pop(0 if labels[-1].strip(" |") else -1)
    pairs = zip(boxes, labels, strict=True)
    ticked = [label.strip(" ,;|") for box, label in pairs if re.match(TICKED_BOX, box)]
    return caption + ", ".join(ticked)


def is_prompt(line: str) -> bool:
    return re.match(PROMPT, line) is not None


def strip_part_letter(text: str) -> str:
    """Drop the "(b)" or "b." that an answer starts with."""
    return re.sub(r"(?i)\A[#*\s]*(\(?[a-j]\.?\)|[a-j]\.)\**\s+(?=[^\s=≈*/+^-])", "", text)


@lru_cache(maxsize=1024)  # each field of a part reads the same text
def normalize_text(text: str) -> str:
    """Return `text` without markup. Of LaTeX, only \\frac and braces remain."""
    text = re.sub(r"([*\n])\1{3,}", r"\1\1\1", html.unescape(text))  # long runs only cost time
    text = apply_rules(
        strip_prompts(text),
        CONSOLE + FORMATTING + TAGS + MARKDOWN + LATEX_LAYOUT + LATEX + UNICODE,
    )
    return unicodedata.normalize("NFKC", text).translate(LOOKALIKES).strip()
