package org.shardscope.engine.sql;

import java.util.Locale;

/** Writes a tree as SQL that means the same under the sql_mode it was read in. */
public final class Printer {
    private Printer() {}

    /** SQL for a server: an item whose printed form would name its column differently gets its own name as alias. */
    public static String print(Node node) {
        return write(node, true);
    }

    public static String print(TableName name) {
        return name.schema() == null
                ? identifier(name.name())
                : identifier(name.schema()) + "." + identifier(name.name());
    }

    /** SQL for people, or where column names do not matter: no alias is added. */
    public static String display(Node node) {
        return write(node, false);
    }

    /** The name, in backquotes if either server needs them. */
    public static String identifier(String name) {
        return isPlain(name) && !Keywords.needsQuotes(name.toLowerCase(Locale.ROOT)) ? name : quote(name);
    }

    static boolean isPlain(String name) {
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            if (c >= 0x80 || !Characters.isWordPart(c) || (i == 0 && (c == '$' || Characters.isDigit(c)))) {
                return false;
            }
        }
        return !name.isEmpty();
    }

    static String quote(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    private static String write(Node node, boolean keepsNames) {
        SqlWriter out = new SqlWriter(keepsNames);
        switch (node) {
            case Statement statement -> StatementPrinter.statement(out, statement);
            case Expression expression -> out.expression(expression);
            case TableExpression table -> QueryPrinter.table(out, table);
        }
        return out.toString();
    }
}
