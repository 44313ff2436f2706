package org.shardscope.engine.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** Random SQL text with few brackets, so that its meaning rests on precedence. It reads tables t, u and v. */
final class SqlGenerator {
    static final List<String> SCHEMA = List.of(
            "create table t as select 1 a, 2 b",
            "create table u as select 1 a union select 2 union select 3",
            "create table v as select 2 a union select 4 union select null");

    private final Random random;

    SqlGenerator(long seed) {
        random = new Random(seed);
    }

    String statement() {
        return switch (random.nextInt(6)) {
            case 0 -> "select * from " + tables(new ArrayList<>());
            case 1 ->
                pick("%s", "select * from (%s) x", "select a from u where a in (%s)", "with c as (%s) select * from c")
                        .replace("%s", query(2));
            default -> "select " + expression(3) + " from t";
        };
    }

    private String expression(int depth) {
        if (depth <= 0) {
            return pick(
                    "0",
                    "1",
                    "2",
                    "3",
                    "a",
                    "B",
                    "null",
                    "true",
                    "'1'",
                    "'a' 'b'",
                    "1.5",
                    "t.a",
                    "0x31",
                    "@v",
                    "2e0",
                    "_latin1'2'");
        }
        String shape =
                switch (random.nextInt(5)) {
                    case 0 ->
                        "#" + pick(" + ", "-", " - ", "*", "/", " div ", " mod ", "%", "^", "|", "&", "<<", ">>")
                                + " #";
                    case 1 ->
                        "# "
                                + pick(
                                        "=",
                                        "<>",
                                        "<=>",
                                        "<",
                                        ">=",
                                        "and",
                                        "or",
                                        "xor",
                                        "&&",
                                        "||",
                                        "like",
                                        "not like",
                                        "sounds like")
                                + " #";
                    case 2 -> pick("-#", "+#", "~#", "! #", "not #", "(#)", "(#)");
                    case 3 ->
                        "# "
                                + pick(
                                        "is null",
                                        "is not null",
                                        "is true",
                                        "is not false",
                                        "between # and #",
                                        "not between # and #",
                                        "in (#,#)",
                                        "not in (#)",
                                        "in (select #)",
                                        "> all (select #)");
                    default ->
                        pick(
                                "CASE WHEN # THEN # END",
                                "CAST(# AS SIGNED)",
                                "IF(#,#,#)",
                                "'2020-01-01' + interval # day",
                                "position(# in #)",
                                "# like # escape '|'");
                };
        return Pattern.compile("#").matcher(shape).replaceAll(_ -> expression(depth - 1 - random.nextInt(2)));
    }

    private String tables(List<String> aliases) {
        StringBuilder text = new StringBuilder(table(aliases));
        for (int joins = aliases.size() < 4 ? random.nextInt(4) : 0; joins > 0; joins--) {
            text.append(pick(" join ", " join ", " left join ", " right join ", ", ", " cross join ", " natural join "))
                    .append(table(aliases));
            for (int conditions = Integer.parseInt(pick("0", "1", "1", "1", "2")); conditions > 0; conditions--) {
                String other = aliases.get(random.nextInt(aliases.size()));
                text.append(
                        random.nextInt(5) == 0 ? " using (a)" : " on " + aliases.getLast() + ".a = " + other + ".a");
            }
        }
        return text.toString();
    }

    private String table(List<String> aliases) {
        if (aliases.size() < 4 && random.nextInt(7) == 0) {
            return "(" + tables(aliases) + ")";
        }
        aliases.add("t" + aliases.size());
        return pick("u ", "v ", "(select * from u) ", "((select * from v)) ") + aliases.getLast();
    }

    private String query(int depth) {
        StringJoiner operands = new StringJoiner("");
        for (int left = random.nextInt(3); left >= 0; left--) {
            operands.add(
                    depth > 0 && random.nextBoolean()
                            ? "(" + query(depth - 1) + ")"
                            : pick("select a from u", "select a from v", "select a+1 a from u"));
            operands.add(left == 0 ? "" : pick(" union ", " union all ", " except ", " intersect "));
        }
        return operands + pick("", "", " order by a desc", " order by a limit 2", " order by 1 desc limit 1,2");
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
