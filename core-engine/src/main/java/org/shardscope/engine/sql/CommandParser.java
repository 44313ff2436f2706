package org.shardscope.engine.sql;

import com.google.common.base.Enums;
import java.util.List;
import java.util.Locale;
import org.shardscope.engine.sql.Statement.AlterMigration;
import org.shardscope.engine.sql.Statement.Maintenance;
import org.shardscope.engine.sql.Statement.Other;

/** Reads named statements, table maintenance and the commands of migrations, each after its first word. */
final class CommandParser {
    private CommandParser() {}

    static Statement prepare(Tokens in) {
        String name = in.name();
        in.expect("from");
        return new Statement.Prepare(name, ExpressionParser.expression(in));
    }

    static Statement execute(Tokens in) {
        boolean immediate = in.at("immediate");
        String name = in.name();
        if (immediate && !in.atEnd() && !in.at("using")) {
            return new Other("execute", in.finishText());
        }
        return new Statement.Execute(name, in.accept("using") ? in.list(ExpressionParser::expression) : List.of());
    }

    static Statement deallocate(Tokens in) {
        in.expect("prepare");
        return new Statement.Deallocate(in.name());
    }

    /** The same words begin other statements, such as MariaDB's ANALYZE SELECT. */
    static Statement maintenance(Tokens in, String keyword) {
        in.acceptAny("local", "no_write_to_binlog");
        if (!in.acceptAny("table", "tables")) {
            return new Other(keyword, in.finishText());
        }
        Maintenance.Kind kind = Maintenance.Kind.valueOf(keyword.toUpperCase(Locale.ROOT));
        return new Maintenance(kind, in.list(Tokens::tableName), in.finishText());
    }

    /** After ALTER VITESS_MIGRATION. */
    static Statement alterMigration(Tokens in) {
        String uuid =
                in.at(Token.Kind.STRING) || in.at(Token.Kind.NAME) ? in.take().value() : null;
        String word = in.accept("postpone", "complete")
                ? "postpone_complete"
                : in.expect(Token.Kind.WORD).key();
        AlterMigration.Command command = Enums.getIfPresent(AlterMigration.Command.class, word.toUpperCase(Locale.ROOT))
                .orNull();
        boolean plain = (uuid != null || in.accept("all")) && in.atEnd();
        return new AlterMigration(uuid, plain ? command : null, in.finishText());
    }
}
