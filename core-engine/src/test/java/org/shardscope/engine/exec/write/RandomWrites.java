package org.shardscope.engine.exec.write;

import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes whose outcome on one server is certain: any that depends on the order of rows says the order. */
final class RandomWrites {
    /** A table, its columns that can be set, and the columns that order its rows fully. */
    private record Shape(String name, List<String> columns, String order) {
        boolean isUnique(String column) {
            return order.contains(column) || column.equals("body");
        }
    }

    private static final List<Shape> PLAIN = List.of(
            new Shape("account", List.of("id", "grp", "name", "balance"), "id"),
            new Shape("item", List.of("account_id", "n", "quantity", "note"), "account_id, n"),
            new Shape("doc", List.of("id", "body", "tag"), "id"),
            new Shape("invoice", List.of("account_id", "number", "total"), "account_id, number"),
            new Shape("word", List.of("w", "hits"), "w"),
            new Shape("heap", List.of("a", "b"), "a, cast(b as binary)"),
            new Shape("rate", List.of("id", "factor"), "id"),
            new Shape("setting", List.of("id", "v"), "id"));
    /** Tables whose unique and foreign keys span shards. */
    private static final List<Shape> KEYED = List.of(
            new Shape("person", List.of("id", "mail", "code", "team", "bio"), "id"),
            new Shape("post", List.of("id", "person_id", "mail", "likes"), "id"),
            new Shape("vote", List.of("post_id", "voter", "score"), "post_id, voter"),
            new Shape("grade", List.of("id", "score"), "id"),
            new Shape("badge", List.of("id", "code", "team", "grade_id"), "id"),
            new Shape("tree", List.of("id", "parent", "score"), "id"),
            new Shape("queue", List.of("id", "parent", "score"), "id"));

    private static final Set<String> TEXTS = Set.of("name", "note", "w", "b", "body", "mail", "bio");
    private static final Set<String> OFTEN_NULL = Set.of("mail", "bio", "code", "person_id", "grade_id", "parent");
    private static final List<String> WORDS =
            List.of("a", "A", "á", "a ", "b", "B", "c", "é", "e", "ff", "gg", "h", "i", "k");

    private final Random random;
    private boolean inTransaction;

    private final boolean keyed;

    /** With {@code keyed}, it writes the tables that have keys across shards, and only reads the others. */
    RandomWrites(long seed, boolean keyed) {
        this.random = new Random(seed);
        this.keyed = keyed;
    }

    String next() {
        Shape table = pick(keyed ? KEYED : PLAIN);
        return switch (random.nextInt(20)) {
            case 0 -> {
                inTransaction = !inTransaction;
                yield inTransaction ? "begin" : pick(List.of("commit", "commit", "rollback"));
            }
            case 1, 2, 3, 4, 5, 6, 7 -> insert(table, "values " + joined(1 + random.nextInt(4), () -> row(table)));
            case 8, 9 -> insert(table, keyed ? "values " + row(table) : select(table));
            case 10, 11, 12, 13, 14 -> update(table);
            case 15, 16 ->
                pick(List.of("delete from ", "delete from ", "delete ignore from ")) + table.name() + " where "
                        + condition(table, table.name()) + order(table)
                        + (cascadesToItself(table) ? "" : pick(List.of("", " limit 1", " limit 2")));
            default -> keyed ? insert(table, "values " + row(table)) : joinedWrite(table);
        };
    }

    /** Whether a LIMIT counts a row that a cascade has already taken depends on the server's plan. */
    private static boolean cascadesToItself(Shape table) {
        return table.name().equals("tree");
    }

    boolean inTransaction() {
        return inTransaction;
    }

    private String insert(Shape table, String source) {
        String rest = " into %s (%s) %s".formatted(table.name(), String.join(", ", table.columns()), source);
        String column = pick(table.columns());
        return switch (random.nextInt(5)) {
            case 0 -> "insert " + ignore() + rest;
            case 1 -> "replace" + rest;
            case 2 ->
                "insert" + rest + " on duplicate key update /* any bad row */ " + table.name() + "." + column + " = "
                        + (random.nextBoolean()
                                ? "values(" + column + ")"
                                : changed(table.name() + "." + column, column));
            default -> "insert" + rest;
        };
    }

    /** A row that IGNORE drops for a foreign key does not also warn of its values. */
    private String ignore() {
        return keyed ? "ignore /* any warnings */" : "ignore";
    }

    private String row(Shape table) {
        return table.columns().stream().map(this::value).collect(Collectors.joining(", ", "(", ")"));
    }

    private String select(Shape table) {
        Shape source = pick(PLAIN);
        String items = table.columns().stream()
                .map(column -> TEXTS.contains(column)
                        ? value(column)
                        : "ifnull(s." + number(source) + ", 0) + " + random.nextInt(3))
                .collect(Collectors.joining(", "));
        String order = source.order().replaceAll("\\b(id|account_id|n|number|w|a|b)\\b", "s.$1");
        return "select %s from %s s where %s order by %s limit 3"
                .formatted(items, source.name(), condition(source, "s"), order);
    }

    private String update(Shape table) {
        String assignments = joined(1 + random.nextInt(2), () -> {
            String column = pick(table.columns());
            return column + " = " + changed(column, column);
        });
        if (random.nextInt(6) == 0) {
            Shape other = other(table);
            assignments = "%s = (select count(*) from %s o where o.%s >= %s.%s)"
                    .formatted(number(table), other.name(), number(other), table.name(), number(table));
        }
        return pick(List.of("update ", "update ", "update " + ignore() + " ")) + table.name()
                + " set /* any bad row */ "
                + assignments + " where " + condition(table, table.name()) + order(table)
                + pick(List.of("", "", " limit 2"));
    }

    private String joinedWrite(Shape table) {
        Shape other = other(table);
        List<String> free = table.columns().stream()
                .filter(column -> !table.isUnique(column))
                .toList();
        if (table.name().equals("heap")) {
            return update(table);
        }
        String from = "%s x %s %s y on y.%s = x.%s"
                .formatted(
                        table.name(), pick(List.of("join", "left join")), other.name(), number(other), number(table));
        String column = pick(free);
        return random.nextInt(3) == 0
                ? "delete x from " + from + " where " + condition(other, "y")
                : "update %s set x.%s = %s where %s"
                        .formatted(from, column, changed("x." + column, column), condition(other, "y"));
    }

    private String condition(Shape table, String qualifier) {
        String column = qualifier + "." + number(table);
        Shape other = other(table);
        return switch (random.nextInt(7)) {
            case 0, 1 -> column + " = " + random.nextInt(12);
            case 2 -> column + " in (" + joined(4, () -> Integer.toString(random.nextInt(12))) + ")";
            case 3 -> column + " > " + random.nextInt(16);
            case 4 ->
                qualifier.length() == 1
                        ? column + " < 6"
                        : column + " in (select o." + number(other) + " from " + other.name() + " o)";
            case 5 ->
                switch (table.name()) {
                    case "doc" -> qualifier + ".name = '" + pick(WORDS) + "'";
                    case "word" -> qualifier + ".w = '" + pick(WORDS) + "'";
                    default -> column + " is null";
                };
            default -> column + " % 3 = " + random.nextInt(3);
        };
    }

    private String order(Shape table) {
        return " order by "
                + (random.nextBoolean() ? table.order() : table.order().replace(",", " desc,") + " desc");
    }

    private String changed(String reference, String column) {
        return TEXTS.contains(column) || random.nextBoolean()
                ? value(column)
                : reference + " + " + (1 + random.nextInt(3));
    }

    private String value(String column) {
        if (random.nextInt(OFTEN_NULL.contains(column) ? 3 : 25) == 0) {
            return "null";
        }
        if (TEXTS.contains(column)) {
            String word = random.nextInt(40) == 0 ? "far too long" : pick(WORDS);
            return column.equals("body") ? "'<name>" + word + "</name>'" : "'" + word + "'";
        }
        int number = random.nextInt(column.equals("code") || column.equals("team") ? 3 : keyed ? 10 : 16);
        return switch (random.nextInt(14)) {
            case 0 -> "'0" + number + "'";
            case 1 -> number + ".6";
            case 2 -> number + " + 0";
            default -> Integer.toString(number);
        };
    }

    private String number(Shape table) {
        return pick(table.columns().stream()
                .filter(column -> !TEXTS.contains(column) && !column.equals("balance"))
                .toList());
    }

    private Shape other(Shape table) {
        return pick(PLAIN.stream().filter(shape -> !shape.equals(table)).toList());
    }

    private String joined(int count, Supplier<String> part) {
        return Stream.generate(part).limit(count).collect(Collectors.joining(", "));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
