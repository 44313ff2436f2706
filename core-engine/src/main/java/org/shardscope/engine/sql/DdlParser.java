package org.shardscope.engine.sql;

import com.google.common.base.Enums;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.DdlDetail.CreateView;
import org.shardscope.engine.sql.Statement.Ddl;
import org.shardscope.engine.sql.Statement.Other;

/** Reads what a definition statement acts on. The shards get its text, and check whatever is skipped here. */
final class DdlParser {

    private DdlParser() {}

    static Statement ddl(Tokens in) {
        String keyword = in.take().key();
        Ddl.Action action = keyword.equals("create") && in.accept("or", "replace")
                ? Ddl.Action.CREATE_OR_REPLACE
                : Ddl.Action.valueOf(keyword.toUpperCase(Locale.ROOT));
        boolean temporary = in.accept("temporary");
        if (action == Ddl.Action.ALTER && in.accept("vitess_migration")) {
            return CommandParser.alterMigration(in);
        }
        if (action == Ddl.Action.ALTER && in.accept("vschema")) {
            return AlterVSchemaParser.read(in);
        }
        if (action == Ddl.Action.DROP && in.at("prepare")) {
            return CommandParser.deallocate(in);
        }
        ObjectKind kind = action == Ddl.Action.TRUNCATE && !in.at("table") ? ObjectKind.TABLE : objectKind(in);
        if (kind == null) {
            return new Other(keyword, in.finishText());
        }
        boolean conditional = conditional(in);
        List<TableName> names = names(in, action, kind);
        DdlDetail detail = detail(in, action, kind, names);
        if (kind.hasBody() && action != Ddl.Action.DROP) {
            return new Ddl(action, kind, names, temporary, conditional, null, in.finishCompoundText());
        }
        return new Ddl(action, kind, names, temporary, conditional, detail, in.finishText());
    }

    /** IF EXISTS or IF NOT EXISTS. */
    static boolean conditional(Tokens in) {
        if (!in.accept("if")) {
            return false;
        }
        in.accept("not");
        in.expect("exists");
        return true;
    }

    private static @Nullable ObjectKind objectKind(Tokens in) {
        while (true) {
            String word = in.expect(Token.Kind.WORD).key();
            switch (word) {
                case "online", "ignore", "unique", "fulltext", "spatial", "aggregate" -> {}
                case "algorithm", "sql" -> {
                    in.expectAny("=", "security");
                    in.take();
                }
                case "definer" -> {
                    in.expect("=");
                    in.take();
                    if (!in.accept("(", ")") && in.at(Token.Kind.USER_VARIABLE)) {
                        in.take();
                    }
                }
                case "schema" -> {
                    return ObjectKind.DATABASE;
                }
                case "tables" -> {
                    return ObjectKind.TABLE;
                }
                default -> {
                    return Enums.getIfPresent(ObjectKind.class, word.toUpperCase(Locale.ROOT))
                            .orNull();
                }
            }
        }
    }

    private static List<TableName> names(Tokens in, Ddl.Action action, ObjectKind kind) {
        if (action == Ddl.Action.RENAME) {
            return in.list(DdlParser::rename).stream().flatMap(List::stream).toList();
        }
        if (kind == ObjectKind.INDEX || (kind == ObjectKind.TRIGGER && action != Ddl.Action.DROP)) {
            while (!in.accept("on")) {
                in.skip();
            }
        } else if (kind == ObjectKind.DATABASE
                && action == Ddl.Action.ALTER
                && (!in.atName() || in.atAny("charset", "comment", "encryption"))) {
            return List.of();
        }
        return action == Ddl.Action.DROP ? in.list(Tokens::tableName) : List.of(in.tableName());
    }

    private static List<TableName> rename(Tokens in) {
        TableName from = in.tableName();
        in.expect("to");
        return List.of(from, in.tableName());
    }

    private static @Nullable DdlDetail detail(Tokens in, Ddl.Action action, ObjectKind kind, List<TableName> names) {
        boolean creates = action == Ddl.Action.CREATE || action == Ddl.Action.CREATE_OR_REPLACE;
        if (!creates && action != Ddl.Action.ALTER) {
            return null;
        }
        return switch (kind) {
            case VIEW -> view(in);
            case DATABASE -> database(in);
            case TABLE ->
                creates ? new CreateTableParser(in, names.getFirst().name()).read() : AlterTableParser.alterTable(in);
            default -> null;
        };
    }

    private static DdlDetail.DatabaseOptions database(Tokens in) {
        int start = in.previousEnd();
        TableOptionsParser options = new TableOptionsParser(in, start);
        while (!in.atEnd()) {
            options.step();
        }
        return new DdlDetail.DatabaseOptions(
                in.previousEnd() == start ? "" : in.raw(start, in.peek().start()), options.result());
    }

    private static CreateView view(Tokens in) {
        List<String> columns = in.optionalNames();
        in.expect("as");
        Query query = QueryParser.query(in);
        if (in.accept("with")) {
            in.acceptAny("cascaded", "local");
            in.expect("check", "option");
        }
        if (!in.atEnd()) {
            throw in.error();
        }
        return new CreateView(columns, query);
    }
}
