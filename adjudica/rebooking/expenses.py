"""A screen for messages that may ask for expenses to be repaid. It pays and refuses nothing: a person does."""

import re

from adjudica.rebooking.specialists.request.clauses import own_words
from adjudica.rebooking.spelling import unaccented


def _words(source: str) -> re.Pattern[str]:
    """Whole words, in lower case and without accents. Line breaks in the source are layout."""
    return re.compile(r"(?<![a-z])(?:" + re.sub(r"\n\s*", "", source) + r")(?![a-z])")


# English, and a little French, German and Spanish.
_OUTLAYS = {
    "hotel": _words(
        r"""[hm]otel[a-z]{0,12}|hostels?|airbnb|b&b|accomm?odations?|lodging|rooms?|overnight stay|hebergement
        |unterkunft|ubernachtung[a-z]{0,8}|alojamiento"""
    ),
    "transport": _words(
        r"""taxi[a-z]{0,12}|cabs?|ubers?|lyft|trains?|rail|bus|coach|shuttle|ferry|transport|transportation|parking
        |car hire|hire car|rental|rented|petrol|fuel|mileage|zug|bahn[a-z]{0,8}|mietwagen|tren"""
    ),
    "meals": _words(
        r"""meals?|food|breakfast|lunch|dinner|drinks|snacks?|sandwich(?:es)?|refreshments|restaurant|repas|essen
        |verpflegung|comidas?|cena"""
    ),
    "fees for extras": _words(
        r"""(?:seat|bag|baggage|luggage)s? (?:fees?|charges?)|seat (?:reservations?|selection)|legroom|lounge|wi-?fi
        |priority boarding|(?:for|extra|excess) (?:(?:an?|the|my|our|checked|extra) ){0,2}(?:bags?|baggage|luggage)"""
    ),
    "other things": _words(r"toiletries|clothes|clothing|essentials|phone (?:calls|bill)|roaming"),
}
_MONEY = _words(
    r"""refund[a-z]*|re-?imburs[a-z]*|repa(?:y|id)[a-z]*|pa(?:y|ys|ying|id)|cover(?:s|ed|ing)?|costs?|spen[dt]|bills?
    |(?:fees?|charges?) back
    |(?:re)?claim[a-z]*|money|owes?|compensat[a-z]*|charged?|invoices?|bought|buy|eur|euros?|gbp|usd|cad|pounds|dollars
    |rembours[a-z]*|paye[a-z]*|factures?|[a-z]{0,12}(?:erstatt|kosten|rechnung|bezahl)[a-z]{0,8}
    |reembols[a-z]*|pag(?:ar|ue|ado)|facturas?"""
)
_EXPENSES = _words(
    r"""expenses?|receipts|(?<!confirm )(?<!acknowledge )receipt(?! of)|out[ -]of[ -]pocket|outlays?
    |(?:extra|additional|my|our|these|those) costs|mes frais|depenses|justificatifs|auslagen|belege?|quittung(?:en)?
    |mehrkosten|gastos|recibos?"""
)
_TRAVEL = _words(
    r"""(?:re-?)?book|re-?route|fly|flights? (?:from|to|out|via)|(?:move|put|get|send|take) (?:me|us)
    |depart|leave|instead|travel|from t?here|vol|[a-z]{0,8}flug|vuelo"""
)


def expenses_in(message: str) -> tuple[str, ...]:
    """What the passenger may want repaid, in our words and not hers. Empty if the message shows no sign of that."""
    text = _plain(message)
    outlays = tuple(name for name, words in _OUTLAYS.items() if words.search(text))
    if _EXPENSES.search(text):
        return outlays or ("expenses",)
    speaks_of_money = _MONEY.search(text) or any(sign in text for sign in "€£$")
    return outlays if speaks_of_money else ()


def is_only_about_expenses(message: str) -> bool:
    """If so, a place in it is where she slept or drove, and not where she asks to fly from."""
    return bool(expenses_in(message)) and not _TRAVEL.search(_plain(message))


def _plain(message: str) -> str:
    return " ".join(unaccented(own_words(message).casefold()).split())
