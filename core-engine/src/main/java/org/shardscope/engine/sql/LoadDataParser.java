package org.shardscope.engine.sql;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.shardscope.engine.sql.Expression.Literal;

/** Reads LOAD DATA LOCAL. Any other LOAD stays unread. */
final class LoadDataParser {
    private static final Literal NONE = Literal.string("");

    private LoadDataParser() {}

    static Statement read(Tokens in) {
        in.expect("load");
        boolean data = in.accept("data");
        in.acceptAny("low_priority", "concurrent");
        if (!data || !in.accept("local")) {
            return new Statement.Other("load", in.finishText());
        }
        in.expect("infile");
        String file = in.expect(Token.Kind.STRING).value();
        boolean replace = !in.accept("ignore") && in.accept("replace");
        in.expect("into", "table");
        TableExpression.Table table = new TableExpression.Table(in.tableName(), null, TableParser.partitions(in), null);
        String charset = SessionParser.acceptCharset(in) && !in.accept("default") ? in.lowerCaseName() : null;
        LoadData.Format format = format(in);
        long ignored = 0;
        if (in.accept("ignore")) {
            ignored = in.smallNumber();
            in.expectAny("lines", "rows");
        }
        List<Expression> fields = in.at("(") ? in.bracketedOrEmpty(LoadDataParser::field) : List.of();
        List<Assignment> assignments = in.accept("set") ? in.list(WriteParser::assignment) : List.of();
        if (!in.atEnd()) {
            throw in.error();
        }
        return new LoadData(file, replace, table, charset, format, ignored, fields, assignments, in.finishText());
    }

    private static LoadData.Format format(Tokens in) {
        Map<String, Literal> fields = in.acceptAny("fields", "columns")
                ? marks(in, "terminated", "optionally", "enclosed", "escaped")
                : Map.of();
        Map<String, Literal> lines = in.accept("lines") ? marks(in, "starting", "terminated") : Map.of();
        return new LoadData.Format(
                fields.getOrDefault("terminated", Literal.string("\t")),
                fields.getOrDefault("enclosed", NONE),
                fields.getOrDefault(
                        "escaped", in.dialect.has(Dialect.Mode.NO_BACKSLASH_ESCAPES) ? NONE : Literal.string("\\")),
                lines.getOrDefault("starting", NONE),
                lines.getOrDefault("terminated", Literal.string("\n")));
    }

    private static Map<String, Literal> marks(Tokens in, String... words) {
        Map<String, Literal> marks = new HashMap<>();
        do {
            String word = in.expectAny(words);
            String kind = word.equals("optionally") ? in.expectAny("enclosed") : word;
            in.expect("by");
            marks.put(kind, PrimaryParser.text(in, null));
        } while (in.atAny(words));
        return marks;
    }

    private static Expression field(Tokens in) {
        return in.at(Token.Kind.USER_VARIABLE)
                ? new Expression.UserVariable(in.take().value())
                : PrimaryParser.column(in);
    }
}
