"""A shop of two orders, kept in memory."""

ORDERS = {
    "A1": {"customer": "Corner Bakery", "address": "1 Mill Lane", "shipping": "standard"},
    "A2": {"customer": "Harbour Books", "address": "7 Quay Street", "shipping": "express"},
}


def read_order(order: str) -> dict[str, str]:
    return ORDERS[order]


def change_order(order: str, fields: dict[str, str]) -> dict[str, str]:
    ORDERS[order].update(fields)
    return ORDERS[order]
