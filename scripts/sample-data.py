#!/usr/bin/env python3
"""Prints the sample keyspace's invented rows: scripts/sample-data.py > assets/sample/data.sql"""

import datetime
import random
import sys

CUSTOMERS = 500
ORDERS = 1200
PROFILES = 60

# Spellings that some collations tell apart and others do not, or that they sort differently.
COUNTRIES = {
    "DE": (["Jürgen", "Jurgen", "Anna", "Käthe", "Lukas"],
           ["Maße", "Masse", "Mase", "Müller", "Mueller", "Muller", "Weiß", "Weiss"],
           ["Köln", "Gießen", "Giessen", "München", "Berlin"]),
    "HU": (["Csaba", "Cecília", "Zsófia", "Zoltán", "Ödön"],
           ["Csák", "Cukor", "Czakó", "Szabó", "Sütő", "Gyulai", "Guba"],
           ["Csorna", "Cegléd", "Győr", "Gödöllő", "Budapest"]),
    "ES": (["José", "Jose", "Iñigo", "Lucía"], ["Peña", "Pena", "Llorente", "Luna", "Chávez"],
           ["A Coruña", "Málaga", "Malaga", "Madrid"]),
    "SE": (["Åsa", "Asa", "Örjan", "Zelda"], ["Åberg", "Öberg", "Oberg", "Ängström"], ["Malmö", "Örebro", "Umeå"]),
    "TR": (["Işık", "İpek", "Ipek", "Çağla"], ["Yıldız", "Yildiz", "Şahin"], ["İzmir", "Isparta", "İstanbul"]),
    "US": (["Zoë", "Zoe", "zoe", "Sam", "Renée"], ["O'Brien", "OBrien", "McDonald", "MCDONALD", "Smith"],
           ["Boston", "boston", "San José", "Denver"]),
    "JP": (["はな", "ハナ", "ばな", "翔太"], ["佐藤", "鈴木", "高橋"], ["東京", "大阪", "札幌"]),
}
GOODS = {
    "food": ["🍣 set", "🍺 set", "Crème brûlée", "Creme brulee", "Csabai kolbász", "Cukor", "Jalapeño"],
    "kitchen": ["Maße chart", "Masse chart", "Café press", "Cafe press", "☕ mug", "Smörgås board"],
    "outdoor": ["⛺ tent", "Rucksack", "Straßenkarte", "Strassenkarte"],
    "office": ["Résumé folder", "Resume folder", "ﬁle box", "file box", "Notebook"],
}
SIZES = {"S": 1, "M": 1.5, "L": 2.2, "XL": 3}


def literal(value):
    if value is None:
        return "NULL"
    if isinstance(value, float):
        return f"{value:.2f}"
    return str(value) if isinstance(value, int) else "'" + str(value).replace("'", "''") + "'"


def insert(table, columns, rows):
    values = ",\n".join("(" + ",".join(map(literal, row)) + ")" for row in rows)
    print(f"\nINSERT INTO {table} ({columns}) VALUES\n{values};")


def profile(number, name, email, city, *_):
    """One in ten has chosen no username."""
    username = f"<username>{name.split()[0]}{number}</username>" if number % 10 else ""
    return number, f"<user>{username}<city>{city}</city></user>"


def main():
    chance = random.Random(1)
    customers, products, orders, lines = [], [], [], []
    for number in range(1, CUSTOMERS + 1):
        country = chance.choices(list(COUNTRIES), weights=[6, 4, 3, 2, 2, 5, 1])[0]
        given, family, city = (chance.choice(names) for names in COUNTRIES[country])
        email = f"customer{number}@example.com" if chance.random() < 0.9 else None
        tier = chance.choices(["basic", "silver", "gold"], weights=[7, 2, 1])[0]
        joined = datetime.date(2022, 1, 1) + datetime.timedelta(days=chance.randrange(1095))
        customers.append((number, f"{given} {family}", email, city, country, tier, joined))
    for category, names in GOODS.items():
        for name in names:
            price = chance.uniform(3, 40)
            for size, factor in SIZES.items():
                products.append((len(products) + 1, f"{name} {size}", category, round(price * factor, 2)))
    for number, second in enumerate(sorted(chance.sample(range(365 * 86400), ORDERS)), start=1):
        customer = 1 + int(CUSTOMERS * chance.random() ** 2)
        status = chance.choices(["placed", "paid", "shipped", "returned"], weights=[1, 2, 16, 1])[0]
        orders.append((number, customer, datetime.datetime(2025, 1, 1) + datetime.timedelta(seconds=second), status))
        for line, product in enumerate(chance.sample(products, chance.randint(1, 3)), start=1):
            lines.append((number, line, customer, product[0], chance.choice([1, 1, 1, 2, 2, 3, 6]), product[3]))
    profiles = [profile(*customer) for customer in customers[:PROFILES]]

    sys.stdout.reconfigure(encoding="utf-8")
    print("-- Invented rows, written by scripts/sample-data.py.")
    insert("customer", "id, name, email, city, country, tier, joined", customers)
    insert("product", "id, name, category, price", products)
    insert("orders", "id, customer_id, placed_at, status", orders)
    insert("order_line", "order_id, line_no, customer_id, product_id, quantity, unit_price", lines)
    insert("customer_seq", "id, next_id, cache", [(0, CUSTOMERS + 1, 100)])
    insert("order_seq", "id, next_id, cache", [(0, ORDERS + 1, 100)])
    print("\n-- Last, as Vitess refuses these rows: see schema.sql.", end="")
    insert("profile", "id, doc", profiles)


main()
