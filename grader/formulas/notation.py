"""Normalizes a formula from LaTeX, Unicode, Python or R, and the English around it.

Greek letters become their names, a subscript becomes `_orange0`, and a hat follows its letter.
"""

import html
import re
import unicodedata

from ..text import markup
from ..text.markup import Rule, apply_rules, normalize_unicode_match

HAT = "\u0302"
GREEK_LETTERS = {
    "alpha": "α",
    "beta": "β",
    "gamma": "γ",
    "delta": "δ",
    "eta": "η",
    "theta": "θ",
    "lambda": "λ",
    "mu": "μ",
    "pi": "π",
    "rho": "ρ",
    "sigma": "σ",
    "tau": "τ",
    "phi": "φ",
    "Sigma": "Σ∑",
    "prod": "Π∏",
}
CHARACTER_REPLACEMENTS: dict[int, str | int] = {
    **markup.LOOKALIKES,
    **{ord(letter): f" {name}" for name, letters in GREEK_LETTERS.items() for letter in letters},
    **str.maketrans({"′": "'", "⊤": "T", "⊺": "T", "∂": " d", "∝": "=", "≡": "=", "∣": "|"}),
}
COMMAND_REPLACEMENTS = markup.LATEX_REPLACEMENTS | {
    "pi": " pi",
    "ell": " l",
    "partial": " d",
    "propto": "=",
    "prime": "'",
    **dict.fromkeys(["top", "intercal"], "T"),
    **dict.fromkeys(["lvert", "rvert"], "|"),
    **dict.fromkeys(["Bigl", "Bigr", "biggl", "biggr", "limits", "nolimits", "notag"], ""),
    **dict.fromkeys(
        ["mathsf", "mathrm", "mathbf", "boldsymbol", "bm", "blacksquare", "square"], ""
    ),
    **dict.fromkeys(["Longleftrightarrow", "longrightarrow"], "⇒"),
}
STYLE_COMMAND = re.compile(
    r"\\(?:boxed|fbox|text\w*|mbox|math\w+|operatorname|boldsymbol|bm|pmb|vec|underline)\s*\{"
)
SCRIPT = r"\{[^{}]*\}|\([^()]*\)"
BRACED = r"(?:[^{}]|\{[^{}]*\}){1,200}"
POWER_OF_LETTER = r"\\?[^\W\d]\w*(?:_\{\w+\})?(?:\^\d|\^\{\d\})?"

LAYOUT_RULES: list[Rule] = [
    # Bullets and emphasis differ from signs and powers only at the start or end of a line.
    (r"^[ \t]*\*\*(.{1,500}?)\*\*(?=[ \t.:]*$)|^[ \t]*\*\*([^*\n]{1,40})\*\*", r"\1\2"),
    (r"\A\s*\*+|\*+(?=\.?\s*\Z)|^[ \t]*•|^[ \t]*[-*][ \t]+(?=[^=\n+*/(-]{1,30}=)", ""),
    (r"(?:\\\\\s*(?:&|\\q?quad)(?:\s|\\q?quad)*|(?<=\S)[ \t]?\n[ \t]+)(?=[-−][^=\n]*$)", " "),
    (r"(?<! )~|~(?! )", " "),  # LaTeX's space. Between spaces, it is a relation.
]
CHARACTER_RULES: list[Rule] = [
    (r"\\[dt]?frac\s*(\d)", r"\\frac{\1}"),
    (r"(?<=\\frac\{\d\})\s*(\w)", r"{\1}"),
    (rf"\{{({BRACED})\\over\b({BRACED})\}}", r"\\frac{\1}{\2}"),
    (r"\\(?:overset|stackrel)\{[^{}]*\}\{=\}", "="),
    # In μ²/2σ², everything adjacent to the 2 is in the denominator. Only 1/2σ² is ambiguous.
    (rf"([^\W\d]|[)}}]|\^\d) ?/ ?(\d+{POWER_OF_LETTER})(?= ?(?:[-−+)$,]|$))", r"\1/(\2)"),
    (r"\\([a-zA-Z]+)", lambda match: COMMAND_REPLACEMENTS.get(match[1], f" {match[1]}")),
    (r"[⁺⁻]?[⁰¹²³⁴-⁹ⁿᴺᴷ]+|ᵀ", lambda match: f"^{{{normalize_unicode_match(match)}}}"),
    (r"[₀-₉ₐ-ₜᵢⱼ][₀-₉ₐ-ₜᵢⱼ₌]*", lambda match: f"_{{{normalize_unicode_match(match)}}}"),
    (r"[¼-¾]", lambda match: f"({normalize_unicode_match(match)})"),
    (r"[\u00ad\u200b-\u200f\u2060-\u2062\ufeff\"“”✓✔∎□]", ""),
    (r"[=-]{1,2}>|<=>", "⇒"),
]
OPERATOR_RULES: list[Rule] = [
    (r"\b(?:np|numpy|math|scipy|sp|sympy)\.(?:linalg\.|special\.)?", ""),
    (r"(?:^|(?<==)) ?(\w+|\([^=\n]*\))\.(sum|prod|mean)\(\)(?= ?(?:=|$))", r" \2(\1)"),
    (r"%\*%|@|(?<=\S) \. (?=\S)", "*"),
    (r"\*\*", "^"),
    (r"(?<![\w.,])0,(?=\d)", "0."),
    (r"(?<![\w.])2\.718\d*", "e"),
    # List item numbers and equation numbers.
    (r"^ ?\d[.)] (?=\S)|(?<=[\w)}\]])(?<!log|exp|qrt| ln) \([1-9]\d?(\.\d\d?)?\) ?$", ""),
]
SCRIPT_RULES: list[Rule] = [
    (r"(?<=[^\s=]) {1,9}(?=[_^])", ""),
    (rf"(?<![\w^])(?<!_\{{)([A-Za-z]+\}}?)(\^(?:{SCRIPT}|-?\w)|')(_(?:{SCRIPT}|\w))", r"\1\3\2"),
    (  # the limits of a sum or product over the whole index range
        r"\b(sum|Sigma|prod)(?:uct)?(?: ?_?[{(] ?(?:[il](?: ?= ?1)?) ?[})]|_[il]| over i(?: of)?)"
        r"(?:\^[{(]?[nNK][})]?)?|\b(sum|Sigma|prod) ?_?[{(]?i ?= ?1 ?(?:to|\.\.+|:) ?[nN][})]?",
        r"\1\2 ",
    ),
    (
        r"_\{((?:[\w, ]|\{[\w, ]*\}){1,40})\}|_\(([\w, ]{1,40})\)",
        lambda match: "_" + re.sub(r"[\W_]", "", match[1] or match[2]) + " ",
    ),
]
ACCENT_RULES: list[Rule] = [
    (r"\b(?:wide)?hat ?(?:[{(] ?([A-Za-z]+)(\w*) ?[})]|([A-Za-z]+))", rf"\1\3{HAT}\2"),
    (r"(?<=[A-Za-z])(?<!\b[tTwW])(?:[_. -]?hat(?![a-zA-Z])|ˆ)", HAT),
    (r"(?<=\d)[_.]?hat|ˆ|(?<=\d)\u0302", ""),
    (r"\b(?:bar|overline) ?(?:\{ ?(\w) ?\}|(\w))|(\w)\u0304", r"\1\2\3bar"),
    (rf"\{{ *([A-Za-z]+{HAT}?) *\}}(?=_)", r"\1"),
]


def strip_style_commands(text: str) -> str:
    """Remove commands such as \\boxed and \\mathbf, with their braces."""
    while style := STYLE_COMMAND.search(text):
        depth, end = 1, len(text)
        for brace in re.finditer(r"[{}]", text[style.end() :]):
            depth += 1 if brace[0] == "{" else -1
            if not depth:
                end = style.end() + brace.start()
                break
        text = f"{text[: style.start()]} {text[style.end() : end]} {text[end + 1 :]}"
    return text


def normalize_formula(text: str) -> str:
    text = re.sub(r"([*\s])\1{3,}", r"\1\1\1", html.unescape(text))  # long repeats are slow
    text = markup.strip_part_letter(markup.strip_prompts(text))
    text = apply_rules(text, markup.CONSOLE + markup.FORMATTING + markup.TAGS)
    text = apply_rules(text, LAYOUT_RULES + markup.LATEX_LAYOUT)
    text = apply_rules(strip_style_commands(text), CHARACTER_RULES)
    # NFKD separates the hat of ŷ from its letter.
    text = unicodedata.normalize("NFKD", text).translate(CHARACTER_REPLACEMENTS)
    text = re.sub(r"[^\S\n]+", " ", text)
    return apply_rules(text, OPERATOR_RULES + SCRIPT_RULES + ACCENT_RULES)


FILLER_WORDS = r"""
    the this that these those it its they we i my our there which where when since because as after
    at between by for from in of on to and is are be have has only all both each same many two
    first second above whole individual constant common shared observed fitted required
    linear quadratic halfway infinitely determined independent independence maximum
    equations? formula form model terms? denominators derivative chain rule logs
    class(es)? priors? means average values? solutions? differences coefficients? intercept slope
    data number ones alphas probabilities matrix vector
    know find see cancell?ing depends? dropping taking setting comparing collecting
    simplifying expanding rearranging solving substituting differentiating starting using
""".split()  # noqa: SIM905
FILLER_PHRASES = [
    r"(do|does) not (depend|cancel)",
    r"(?<=[a-z]{2} )cancel(s|l?ed)?",  # after a word, and not after the formula itself
    r"not (linear|unique|identifi(able|ed))",
    r"cannot be (found|determined)",
    r"terms? with(out)? [kx]",
    r"the x\^\{?2\}? term",
    r"comparing with",
    r"dividing the two",
    r"derivative to zero",
    r"(equation|from) \(?\d+\.\d+\)?",
    r"(in|on|of|for|where|because|since) ([a-z]|[a-z]+_\w|x\^\{?2\}?)",
]
FILLER = rf"(?:an? )?(?:{'|'.join(FILLER_PHRASES + FILLER_WORDS)})(?![\w'])"
FILLERS = rf"{FILLER}(?: {{1,2}}{FILLER}){{0,30}}"
CLAUSE_START, CLAUSE_END = r"(?:^|(?<=[,;⇒])|(?<=\. )) ?", r"(?= ?(?:[,;⇒]|\.(?!\w)|$))"
ORDINAL = r"(?:j|\(? ?j ?,? ?l ?\)?)(?: ?[-^]? ?\{? ?th ?\}?)?"
ENTRY = r"(?:entry|element|component)"
THEREFORE = r"so|therefore|thus|hence|then|giv(?:ing|es)|leav(?:ing|es)|we (?:get|have|obtain)"
SCALED = r"(?:is|are|gets?) multiplied by|(?:change|increase|rise)s? by a factor of"
# Filler elsewhere, but in a caption these terms say what the formula is.
CAPTION_TERM = re.compile(
    r"\b(intercept|slope|constant|linear|quadratic|second|derivative|probabilit\w+)\b"
)
# A single formula under a caption about dropping terms, or one described as canceling.
DROPPED_FORMULA = re.compile(
    rf"\A(?![a-z -]*\b(after|{THEREFORE})\b)"
    r"[a-z -]*\b(drop|cancel|depend|independent|shared|common|denominator|same)[a-z -]*:"
    r"\s*[^=\n]*\Z|"
    r"\b(which|this|that|it) (cancels|(does not depend on|is independent of) (k|the class))\W*\Z"
)
CAPTION = re.compile(r"\A[a-z -]+:(?=.*\Z)|(\bis |\()the [a-z ]+\W*\Z")

PROSE_RULES: list[Rule] = [
    # An entry is accepted wherever the whole vector or matrix is.
    (rf"(?i)\b(?:the )?(?:{ORDINAL} {ENTRY}|{ENTRY} {ORDINAL}) of(?: the (?:vector|matrix))?", " "),
    (rf"(?i)\A ?(?:the )?(?:it|they|odds) (?:{SCALED})\b", "factor ="),
    (rf"(?i)\b(?:(?:{THEREFORE})\b|i\.e\.)(?: that\b)?[ :]*", "⇒"),
    (
        rf"(?i)(?:{CLAUSE_START}|(?<= )(?<!= )|# ?){FILLERS}(?<! is)(?<! are){CLAUSE_END}"
        rf"| \({FILLERS}\)",
        "",
    ),
    (rf"(?i){CLAUSE_START}(?:{FILLERS} ?:(?!=)|(?:{FILLERS} )?(?:that|when|at|it is)\b)", ""),
    (r"(?<==)([^=:\n]{1,200}):(?!=)", r"\1⇒"),  # in "slope = 0: ...", the colon is no equals sign
    (r"(?i)\b(?:(?:my |final )?ans(?:wer)?(?: is)?\b[ :=]*|(?:the|just|simply|qed)\b)", " "),
    (r"(?i)\b(?:by )?a factor of\b|\A ?by\b|\barg ?max ?(?:_k)?", " "),
    (r"(?i)\b(?:which )?(?:is|are|equals)\b(?: equal to\b)?", "="),
    (r"(?i)\b(?:and|where|with)\b", ","),
    (r"(?i)\bor\b(?: equivalently\b)?", "∨"),
]


def extract_caption_words(text: str) -> str:
    """Return the caption terms and non-filler words in the captions of `text`.

    Examples of captions are "slope: ..." and "..., which is the constant term".
    """
    captions = " ".join(caption[0] for caption in CAPTION.finditer(text.strip().lower()))
    return " ".join([*CAPTION_TERM.findall(captions), re.sub(rf"\b{FILLER}", "", captions)])
