"""A tiny shop whose fields have types."""

from typing import Any

import induce

SCHEMA = """<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">
  <xs:element name="product"><xs:complexType><xs:sequence>
    <xs:element name="title" type="xs:string"/>
    <xs:element name="price" type="money" minOccurs="0"/>
    <xs:element name="stock" type="xs:nonNegativeInteger" minOccurs="0"/>
    <xs:element name="added" type="xs:date" minOccurs="0"/>
    <xs:element name="picture" type="xs:anyURI" minOccurs="0"/>
  </xs:sequence></xs:complexType></xs:element>
  <xs:simpleType name="money"><xs:restriction base="xs:decimal"/></xs:simpleType>
</xs:schema>"""

_TEAS = "Sencha Assam Keemun Oolong Matcha Rooibos Ceylon Yunnan Nilgiri Bancha Hojicha Puer".split()
PRODUCTS: list[dict[str, Any]] = [
    {
        "title": f"{tea} tea",
        "price": (12.0, 1234.5, 7.95, 20.0, 15250.25, 0.5)[n % 6] + n // 6,
        "stock": (12, 0, 1500, 7)[n % 4],
        "added": f"2025-{n % 11 + 2:02}-{(1, 5, 9, 25)[n % 4]:02}",
        "picture": f"https://teas.test/img/{tea.lower()}.jpg",
    }
    for n, tea in enumerate(_TEAS)
]


def shown(product: dict[str, Any]) -> dict[str, str]:
    """As a German shop writes it."""
    swapped = str.maketrans(",.", ".,")
    return {
        "title": product["title"],
        "price": f"{product['price']:,.2f} €".translate(swapped),
        "stock": f"{product['stock']:,}".translate(swapped),
        "added": "/".join(reversed(product["added"].split("-"))),
        "picture": product["picture"].removeprefix("https://teas.test"),
    }


def page(name: str, texts: dict[str, str]) -> induce.Page:
    source = (
        '<html><body><h1>{title}</h1><img class="photo" src="{picture}"><dl><dt>Lager</dt><dd>{stock} Stück</dd>'
        '<dt>Preis</dt><dd class="price">{price}</dd><dt>Seit</dt><dd>{added}</dd></dl></body></html>'
    )
    return induce.Page(name, source.format(**texts))


def pages(folder: str = "") -> list[induce.Page]:
    return [page(f"{folder}{n:02}.html", shown(product)) for n, product in enumerate(PRODUCTS)]
