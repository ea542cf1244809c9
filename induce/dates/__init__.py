"""Reading a day, a month or a year as pages write it."""

from induce.dates.days import Day, Order, day_in, has_time, order_shown, settled_order
from induce.dates.words import folded, languages_shown

__all__ = ["Day", "Order", "day_in", "folded", "has_time", "languages_shown", "order_shown", "settled_order"]
