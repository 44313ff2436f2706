package org.shardscope.engine.reads;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes seeded queries over {@link ReadTables} whose answers SQL leaves no freedom in, but for spelling. */
final class RandomQueries {
    private enum Sort {
        NUMBER,
        TEXT,
        TIME,
        /** ENUM, FLOAT and their like, which appear only as they are. */
        ODD
    }

    private record Term(String sql, Sort sort) {}

    private static final Map<String, Map<Sort, List<String>>> COLUMNS = Map.of(
            "person",
            columns("id boss age", "name town", "born", "tier rating seen"),
            "sale",
            columns("id person_id item_id qty price weight", "note", "placed", "wait serial"),
            "item",
            columns("id shelf cost", "title", "added", "flags"),
            "tag",
            columns("item_id n", "label", "since", "made"),
            "region",
            columns("id size", "name", "founded", "code"),
            "side.ledger",
            columns("id person_id amount", "memo", "booked", "stamp"));
    private static final List<String> TABLES = List.of("person", "sale", "item", "tag", "region");
    private static final Map<String, String> SHARD_KEYS = Map.of(
            "person",
            "id",
            "sale",
            "person_id",
            "item",
            "id",
            "tag",
            "item_id",
            "region",
            "id",
            "side.ledger",
            "person_id");

    /** The columns in sight, and the sharding keys among them. */
    private record From(String sql, List<Term> columns, List<String> keys) {}

    private final Random random;
    private int aliases;
    private boolean acrossKeyspaces;

    RandomQueries(long seed) {
        random = new Random(seed);
    }

    private static Map<Sort, List<String>> columns(String... bySort) {
        Map<Sort, List<String>> columns = new TreeMap<>();
        for (Sort sort : List.of(Sort.NUMBER, Sort.TEXT, Sort.TIME, Sort.ODD)) {
            columns.put(sort, List.of(bySort[columns.size()].split(" ", -1)));
        }
        return columns;
    }

    String next() {
        aliases = 0;
        acrossKeyspaces = chance(25);
        if (chance(30)) {
            return "/* ordered */ /* any spelling */ " + (chance(10) ? hierarchy() : chance(15) ? report() : page());
        }
        List<Sort> sorts = IntStream.range(0, 1 + random.nextInt(3))
                .mapToObj(_ -> anySort())
                .toList();
        String body = chance(12) ? union(sorts, 2) : select(sorts, List.of(), 2);
        return chance(50)
                ? "/* ordered */ /* any spelling */ " + body + totalOrder(sorts.size())
                : "/* any spelling */ " + body;
    }

    /** A few rows or groups of joins and subqueries, sorted first by one table's columns. */
    private String page() {
        From first = table(0);
        From from = joined(first, random.nextInt(3), 1);
        List<String> leading = IntStream.range(0, 1 + random.nextInt(2))
                .mapToObj(_ -> pick(first.columns()).sql())
                .toList();
        boolean grouped = chance(30);
        List<String> items = new ArrayList<>(leading);
        for (int i = random.nextInt(3); i > 0; i--) {
            items.add(
                    grouped
                            ? aggregated(anySort(), from.columns())
                            : chance(40) ? lookUp(from) : value(anySort(), from.columns(), 1));
        }
        String where = where(from, List.of(), 1);
        if (chance(25)) {
            From inner = table(0);
            where += (where.isEmpty() ? " where " : " and ") + column(Sort.NUMBER, first.columns())
                    + pick(" in", " in", " not in") + " (select " + pick(inner.keys()) + " from " + inner.sql()
                    + where(inner, List.of(), 0) + ")";
        }
        String groups =
                grouped ? " group by " + String.join(", ", leading) + (chance(30) ? " having count(*) > 1" : "") : "";
        return "select " + (!grouped && chance(15) ? "distinct " : "") + named(items) + " from " + from.sql() + where
                + groups
                + IntStream.rangeClosed(1, items.size())
                        .mapToObj(i -> i + pick("", " desc"))
                        .collect(Collectors.joining(", ", " order by ", ""))
                + " limit " + pick("", "", "1, ", "7, ") + (1 + random.nextInt(6));
    }

    /** Aggregates of one table, by a column of another. */
    private String report() {
        From first = table(0);
        From second = table(0);
        From measured = pick(first, second);
        String key = pick((measured.equals(first) ? second : first).columns()).sql();
        return "select %s from %s %s %s on %s%s group by %s order by 1, 2, 3"
                .formatted(
                        named(List.of(key, aggregate(measured.columns()), aggregated(Sort.NUMBER, measured.columns()))),
                        first.sql(),
                        pick("join", "join", "left join"),
                        second.sql(),
                        link(second, first),
                        chance(50) ? where(pick(first, second), List.of(), 0) : "",
                        key);
    }

    /** A correlated subquery of one row. */
    private String lookUp(From outer) {
        From inner = table(0);
        String filter = chance(30) ? " and " + condition(inner.columns(), 0, 1) : "";
        Sort sort = anySort();
        // MySQL gives MAX of a YEAR another type where its plan sorts the subquery's result.
        Sort measured = sort == Sort.ODD ? Sort.TIME : sort;
        String key = inner.columns().getFirst().sql();
        return key.endsWith(".id") && chance(40)
                ? "(select %s from %s where %s = %s%s)"
                        .formatted(
                                column(sort, inner.columns()),
                                inner.sql(),
                                key,
                                column(Sort.NUMBER, outer.columns()),
                                filter)
                : "(select %s from %s where %s%s)"
                        .formatted(aggregated(measured, inner.columns()), inner.sql(), link(inner, outer), filter);
    }

    /** A walk from some rows to others, with cycles and NULLs on its way. */
    private String hierarchy() {
        From start = table(0);
        From step = table(0);
        From shown = table(0);
        return ("with recursive walk (k, depth) as (select %s, 0 from %s%s union select %s, w.depth + 1 from walk w join %s on %s = w.k"
                        + " where w.depth < %d and %s) select w.k, w.depth, %s from walk w %s %s on %s = w.k order by 1, 2, 3")
                .formatted(
                        "cast(" + column(Sort.NUMBER, start.columns()) + " as signed)",
                        start.sql(),
                        where(start, List.of(), 0),
                        "cast(" + column(Sort.NUMBER, step.columns()) + " as signed)",
                        step.sql(),
                        column(Sort.NUMBER, step.columns()),
                        random.nextInt(5),
                        chance(30) ? condition(step.columns(), 0, 0) : "1 = 1",
                        column(Sort.NUMBER, shown.columns()),
                        pick("join", "left join"),
                        shown.sql(),
                        column(Sort.NUMBER, shown.columns()));
    }

    private static String named(List<String> items) {
        return IntStream.range(0, items.size())
                .mapToObj(i -> items.get(i) + " as c" + i)
                .collect(Collectors.joining(", "));
    }

    private String union(List<Sort> wanted, int depth) {
        String operator = pick("union", "union all", "union all", "except", "intersect");
        List<Sort> sorts = wanted.stream()
                .map(sort -> sort == Sort.ODD ? Sort.NUMBER : sort)
                .toList();
        return select(sorts, List.of(), depth - 1) + " " + operator + " " + select(sorts, List.of(), depth - 1);
    }

    private String totalOrder(int columns) {
        List<Integer> positions =
                new ArrayList<>(IntStream.rangeClosed(1, columns).boxed().toList());
        Collections.shuffle(positions, random);
        return positions.stream()
                        .map(position -> position + pick("", " desc"))
                        .collect(Collectors.joining(", ", " order by ", ""))
                + (chance(50) ? " limit " + pick("", "", "2, ", "30, ") + random.nextInt(12) : "");
    }

    private String select(List<Sort> sorts, List<Term> outer, int depth) {
        From from = from(depth);
        List<Term> visible = from.columns();
        String where = where(from, outer, depth);
        List<String> items = new ArrayList<>();
        String rest = "";
        if (chance(40)) {
            List<Term> keys = chance(30)
                    ? List.of()
                    : IntStream.range(0, 1 + random.nextInt(2))
                            .mapToObj(_ -> groupKey(from))
                            .toList();
            for (Sort sort : sorts) {
                List<Term> fitting =
                        keys.stream().filter(key -> key.sort() == sort).toList();
                items.add(!fitting.isEmpty() && chance(60) ? pick(fitting).sql() : aggregated(sort, visible));
            }
            rest = (keys.isEmpty()
                            ? ""
                            : keys.stream().map(Term::sql).collect(Collectors.joining(", ", " group by ", "")))
                    + (chance(25) ? " having " + aggregate(visible) + comparison() + random.nextInt(9) : "");
        } else {
            sorts.forEach(sort -> items.add(
                    sort == Sort.NUMBER && depth > 0 && chance(8) ? scalar(visible, depth) : value(sort, visible, 2)));
        }

        // MariaDB 10.11 loses rows where DISTINCT meets an expression over the aggregates of groups.
        return "select " + (chance(15) && rest.isEmpty() ? "distinct " : "") + named(items) + " from " + from.sql()
                + where + rest;
    }

    private Term groupKey(From from) {
        if (!from.keys().isEmpty() && chance(25)) {
            return new Term(pick(from.keys()), Sort.NUMBER);
        }
        // No server checks a query across keyspaces for ONLY_FULL_GROUP_BY, which can object to such a key.
        return chance(15) && !acrossKeyspaces
                ? new Term(column(Sort.NUMBER, from.columns()) + " % 3", Sort.NUMBER)
                : pick(from.columns());
    }

    private String where(From from, List<Term> outer, int depth) {
        List<String> terms = new ArrayList<>();
        if (!outer.isEmpty()) {
            terms.add(link(
                    from,
                    new From(
                            "",
                            outer,
                            outer.stream()
                                    .map(Term::sql)
                                    .filter(name -> name.endsWith("id"))
                                    .toList())));
        }
        for (int i = random.nextInt(3); i > 0; i--) {
            terms.add(
                    !from.keys().isEmpty() && chance(20)
                            ? routing(pick(from.keys()))
                            : condition(from.columns(), depth, 2));
        }
        return terms.isEmpty() ? "" : " where " + String.join(" and ", terms);
    }

    private String routing(String key) {
        int id = random.nextInt(12);
        return pick(
                key + " = " + id,
                key + " = '" + id + "'",
                key + " in (" + id + ", 4, null)",
                "(" + key + " = 1 or " + key + " = " + id + ")",
                key + " = " + id + ".0");
    }

    private From from(int depth) {
        return joined(table(depth), depth == 0 || chance(45) ? 0 : chance(70) ? 1 : 2, depth);
    }

    private From joined(From first, int joins, int depth) {
        From from = first;
        for (int i = 0; i < joins; i++) {
            From right = table(depth);
            List<Term> columns = Stream.concat(from.columns().stream(), right.columns().stream())
                    .toList();
            String on = link(right, from) + (chance(25) ? " and " + condition(columns, chance(30) ? 1 : 0, 1) : "");
            from = new From(
                    from.sql() + pick(" join ", " join ", " left join ", " left join ", " right join ") + right.sql()
                            + " on " + on,
                    columns,
                    Stream.concat(from.keys().stream(), right.keys().stream()).toList());
        }
        return from;
    }

    private String link(From right, From left) {
        if (!right.keys().isEmpty() && !left.keys().isEmpty() && chance(45)) {
            return pick(right.keys()) + " = " + pick(left.keys());
        }
        Sort sort = pick(Sort.NUMBER, Sort.NUMBER, Sort.NUMBER, Sort.TEXT, Sort.TIME);
        if (chance(8)) {
            return column(sort, right.columns()) + " in (" + column(sort, left.columns()) + ", "
                    + (sort == Sort.NUMBER && chance(50) ? "4" : column(sort, left.columns())) + ")";
        }
        return column(sort, right.columns()) + (chance(90) ? " = " : " < ") + column(sort, left.columns());
    }

    private From table(int depth) {
        String alias = "t" + aliases++;
        List<Term> columns = new ArrayList<>();
        if (depth > 0 && chance(18)) {
            List<Sort> sorts = List.of(Sort.NUMBER, Sort.NUMBER, Sort.TEXT, Sort.TIME);
            sorts.forEach(sort -> columns.add(new Term(alias + ".c" + columns.size(), sort)));
            String body = (chance(15) ? union(sorts, depth) : select(sorts, List.of(), depth - 1))
                    + (chance(25) ? totalOrder(sorts.size()) : "");
            return new From("(" + body + ") " + alias, columns, List.of(alias + ".c0"));
        }
        String table = acrossKeyspaces && chance(40) ? "side.ledger" : pick(TABLES);
        COLUMNS.get(table)
                .forEach((sort, names) -> names.forEach(name -> columns.add(new Term(alias + "." + name, sort))));
        return new From(table + " " + alias, columns, List.of(alias + "." + SHARD_KEYS.get(table)));
    }

    private String condition(List<Term> visible, int depth, int size) {
        String number = value(Sort.NUMBER, visible, 1);
        return switch (random.nextInt(depth > 0 ? 14 : 9)) {
            case 0, 1 -> number + comparison() + random.nextInt(20);
            case 2 -> number + comparison() + value(Sort.NUMBER, visible, 1);
            case 3 -> pick(visible).sql() + pick(" is null", " is not null");
            case 4 ->
                value(Sort.TEXT, visible, 1)
                        + pick(" = 'eva'", " > 'b'", " like 'a%'", " in ('ANT', 'bee ')", " != 'É'");
            case 5 -> column(Sort.TIME, visible) + comparison() + "'2020-01-04'";
            case 6 -> number + pick(" between 2 and 9", " not between 3 and 5", " in (1, 2, 3)", " not in (1, 5)");
            case 7, 8 ->
                size == 0
                        ? "1 = 1"
                        : pick("", "not ") + "(" + condition(visible, depth, size - 1) + pick(" or ", " and ")
                                + condition(visible, depth, size - 1) + ")";
            case 9 -> number + comparison() + scalar(visible, depth);
            case 10, 11 ->
                pick("", "not ") + "exists ("
                        + select(List.of(Sort.NUMBER), chance(75) ? visible : List.of(), depth - 1) + ")";
            default -> {
                Sort sort = pick(Sort.NUMBER, Sort.NUMBER, Sort.TEXT, Sort.TIME);
                yield column(sort, visible) + pick(" in (", " in (", " not in (", " >= all (")
                        + select(List.of(sort), chance(25) ? visible : List.of(), depth - 1) + ")";
            }
        };
    }

    private String scalar(List<Term> outer, int depth) {
        From from = from(depth - 1);
        return "(select " + aggregated(Sort.NUMBER, from.columns()) + " from " + from.sql()
                + where(from, chance(50) ? outer : List.of(), depth - 1) + ")";
    }

    private String aggregated(Sort sort, List<Term> visible) {
        if (sort != Sort.NUMBER) {
            return pick("min(", "max(") + column(sort, visible) + ")";
        }
        if (chance(65)) {
            return aggregate(visible);
        }
        // Whether a server rounds an average before it computes further depends on its plan.
        String first = aggregate(visible).replace("avg(", "sum(");
        return switch (random.nextInt(4)) {
            case 0 -> first + pick(" + ", " - ", " * ") + aggregate(visible).replace("avg(", "sum(");
            case 1 -> "coalesce(" + first + ", 0)";
            case 2 -> "round(" + first + ", 1)";
            default -> "case when " + first + " > 3 then 1 else 0 end";
        };
    }

    private String aggregate(List<Term> visible) {
        return switch (random.nextInt(5)) {
            case 0 -> "count(*)";
            case 1 -> "count(" + pick("", "distinct ") + pick(visible).sql() + ")";
            default ->
                pick("sum(", "sum(", "min(", "max(", "avg(", "sum(distinct ") + value(Sort.NUMBER, visible, 1) + ")";
        };
    }

    private String value(Sort sort, List<Term> visible, int size) {
        if (size == 0 || chance(60) || sort == Sort.ODD) {
            return column(sort, visible);
        }
        String first = value(sort, visible, size - 1);
        String second = value(sort, visible, size - 1);
        if (chance(30)) {
            // Whether MySQL pads the narrower branch of a CASE to the scale of the other depends on its plan.
            String otherwise = sort == Sort.NUMBER ? first + " * 2" : second;
            return chance(50)
                    ? "coalesce(" + first + ", " + second + ")"
                    : "case when " + condition(visible, 0, 0) + " then " + first + " else " + otherwise + " end";
        }
        return switch (sort) {
            case NUMBER ->
                pick(
                        "(" + first + pick(" + ", " - ", " * ") + second + ")",
                        "(" + first + " + 1.5)",
                        "abs(" + first + ")",
                        "(" + first + " * 2)");
            case TEXT -> pick("upper(" + first + ")", "concat('x', " + first + ")", "left(" + first + ", 1)");
            default -> first + " + interval 1 day";
        };
    }

    private String column(Sort sort, List<Term> visible) {
        List<Term> fitting =
                visible.stream().filter(term -> term.sort() == sort).toList();
        return fitting.isEmpty() ? column(Sort.NUMBER, visible) : pick(fitting).sql();
    }

    private Sort anySort() {
        return pick(Sort.NUMBER, Sort.NUMBER, Sort.NUMBER, Sort.TEXT, Sort.TIME, Sort.ODD);
    }

    private String comparison() {
        return pick(" = ", " < ", " >= ", " != ", " <=> ");
    }

    private boolean chance(int percent) {
        return random.nextInt(100) < percent;
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
