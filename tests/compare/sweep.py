"""Lists calls for tests/programs/pretend.c: every syscall, with each of its commands and flags."""
import re
from collections.abc import Iterator
from pathlib import Path

DESCRIPTIONS = Path(__file__).resolve().parents[2] / "syscalls"
POINTER = re.compile(r"\b(in|out|inout|update|interrupted|address)\b")
LENGTH = re.compile("size|len|cnt|count|^nr|^n$|maxnode")
# The filter lets the first three through. For the rest, a result of 0 means a new task or program.
LEFT_OUT = {"exit_group", "uprobe", "uretprobe", "clone", "clone3", "fork", "vfork", "execve",
            "execveat"}
FIRST_PSEUDO_NUMBER = 512
ALL_ONES = 2**64 - 1

Argument = int | str


def read_declarations() -> dict[tuple[str, str], str]:
    """The text of each declaration for x86-64, by its keyword and name."""
    text = re.sub("#.*", "", "".join(path.read_text() for path in DESCRIPTIONS.glob("*.def")))
    found = re.findall(r"^(?:@x86_64\S* |@!i386 )?(\w+) (\w*)(.*(?:\n[\t})].*|\n$)*)", text, re.M)
    return {(keyword, name): rest for keyword, name, rest in found}


DECLARATIONS = read_declarations()


def expand(text: str, keywords: tuple[str, ...]) -> str:
    """Follows each name with its declaration."""
    def declared(word: re.Match[str]) -> str:
        texts = (DECLARATIONS.get((keyword, word[0]), "") for keyword in keywords)
        return " ".join([word[0], *(expand(re.sub(rf"\b{word[0]}\b", "", own), keywords)
                                    for own in texts if own)])
    return re.sub(r"\b[a-z]\w+\b(?!:)", declared, text)


def parameters(declaration: str) -> list[str]:
    depth, texts = 0, [""]
    for token in re.findall(r"[^][(){},]+|.", declaration[1:]):
        depth += (token in "([{") - (token in ")]}")
        if depth < 0:
            break
        if token == "," and not depth:
            texts.append("")
        else:
            texts[-1] += token
    return [text.strip() for text in texts if text and not text.strip().startswith("@i386")]


def usual_value(parameter: str, pattern: str) -> Argument:
    name, kind = parameter.split(":", 1)
    if POINTER.search(expand(kind, ("type",))):
        return pattern
    if name in ("sigsetsize", "sizemask"):
        return 8
    return 200 if re.search("size|len", name) else 0 if "flag" in name else 1


def other_values(parameter: str) -> list[int]:
    name, kind = parameter.split(":", 1)
    if POINTER.search(expand(kind, ("type",))):
        return [0, 1]
    constants = re.findall(r"= (0x\w+|[1-9]\d*)(?:,| })", expand(kind, ("type", "enum", "flags")))
    extremes = {1 << 30, ALL_ONES} if constants or not LENGTH.search(name) else set()
    return sorted({0, 1, *extremes, *(int(constant, 0) for constant in constants)})


def variations(declaration: str) -> Iterator[list[Argument]]:
    texts = parameters(declaration)
    for pattern in ("letters", "zeros", "counting"):
        usual = [usual_value(text, pattern) for text in texts] + [0] * (6 - len(texts))
        yield usual
        for index, text in enumerate(texts if pattern != "letters" else []):
            for value in other_values(text):
                yield [*usual[:index], value, *usual[index + 1:]]


def write_calls(path: Path) -> None:
    with path.open("w") as calls:
        for name, number in re.findall(r"^\t(\w+) +(\d+) ", DECLARATIONS["numbers", ""], re.M):
            if name in LEFT_OUT or int(number) >= FIRST_PSEUDO_NUMBER:
                continue
            for arguments in variations(DECLARATIONS["syscall", name]):
                words = (int(number), *arguments)
                print(*(f"{word:x}" if isinstance(word, int) else word for word in words),
                      file=calls)
