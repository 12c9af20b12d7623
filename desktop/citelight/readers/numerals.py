"""Write the numbers of lists and clauses as letters and numerals."""

_ROMAN = (("c", 100), ("xc", 90), ("l", 50), ("xl", 40), ("x", 10), ("ix", 9), ("v", 5), ("iv", 4), ("i", 1))


def list_number(number: int, style: str) -> str:
    """Write a number in a list style that has Word's name for it, such as "lowerRoman"."""
    if style.endswith("Letter") and 0 < number < 800:
        text = chr(ord("a") + (number - 1) % 26) * ((number - 1) // 26 + 1)
    elif style.endswith("Roman") and 0 < number < 400:
        text = ""
        for letters, worth in _ROMAN:
            times, number = divmod(number, worth)
            text += letters * times
    elif style == "none":
        return ""
    else:
        return f"{number:02}" if style == "decimalZero" else str(number)
    return text.upper() if style.startswith("upper") else text
