package org.shardscope.engine.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.shardscope.engine.sql.Statement.Show;

/** Reads SHOW far enough to tell what is shown and how it is filtered. The server checks the rest. */
final class ShowParser {
    private static final Set<String> OF_TABLE = Set.of("columns", "index", "vschema vindexes");

    private ShowParser() {}

    static Show show(Tokens in) {
        in.expect("show");
        List<String> modifiers = new ArrayList<>();
        while (in.atAny("full", "extended", "global", "session", "local")) {
            modifiers.add(in.take().key());
        }
        String kind = kind(in);
        TableName object = null;
        String database = null;
        if (kind.equals("create database")) {
            DdlParser.conditional(in);
            database = in.name();
        } else if (kind.startsWith("create ") && !kind.equals("create user")) {
            object = in.tableName();
        } else if (OF_TABLE.contains(kind) && in.acceptAny("from", "in", "on")) {
            object = in.tableName();
        }
        if (!kind.endsWith("log events") && in.acceptAny("from", "in")) {
            database = in.name();
        } else if (object != null) {
            database = object.schema();
        }
        String like = in.accept("like") ? PrimaryParser.text(in, null).value() : null;
        Expression where = like == null ? SelectParser.where(in) : null;
        if ((object != null || like != null || where != null) && !in.atEnd()) {
            throw in.error();
        }
        Limit limit = kind.equals("warnings") || kind.equals("errors") ? SelectParser.limit(in) : null;
        return new Show(kind, modifiers, object, database, like, where, limit, in.finishText());
    }

    private static String kind(Tokens in) {
        StringJoiner words =
                new StringJoiner(" ").add(synonym(in.expect(Token.Kind.WORD).key()));
        if (words.toString().equals("create")) {
            return words.add(synonym(in.expect(Token.Kind.WORD).key())).toString();
        }
        if (in.accept("(", "*")) {
            in.expect(")");
        }
        while (in.at(Token.Kind.WORD) && !in.atAny("from", "in", "on", "like", "where", "for", "limit")) {
            words.add(in.take().key());
        }
        return words.toString();
    }

    private static String synonym(String word) {
        return switch (word) {
            case "fields" -> "columns";
            case "indexes", "keys" -> "index";
            case "schemas" -> "databases";
            case "schema" -> "database";
            default -> word;
        };
    }
}
