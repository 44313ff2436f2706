package org.shardscope.engine.sql;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads ALTER VSCHEMA after those two words. */
final class AlterVSchemaParser {
    private AlterVSchemaParser() {}

    static AlterVSchema read(Tokens in) {
        String verb = in.expectAny("create", "add", "drop", "on");
        String object =
                switch (verb) {
                    case "create" -> in.expectAny("vindex");
                    case "add" -> in.expectAny("table", "sequence");
                    case "drop" -> in.expectAny("table", "sequence", "vindex");
                    default -> "";
                };
        TableName target = in.tableName();
        AlterVSchema.Change change =
                switch (verb) {
                    case "create" -> new AlterVSchema.CreateVindex(vindex(in, target.name()));
                    case "add" -> new AlterVSchema.AddTable(object.equals("sequence"));
                    case "drop" ->
                        object.equals("vindex")
                                ? new AlterVSchema.DropVindex()
                                : new AlterVSchema.DropTable(object.equals("sequence"));
                    default -> onTable(in);
                };
        if (!in.atEnd()) {
            throw in.error();
        }
        return new AlterVSchema(target, change, in.finishText());
    }

    private static AlterVSchema.Change onTable(Tokens in) {
        boolean adds = in.expectAny("add", "drop").equals("add");
        if (in.expectAny("vindex", "auto_increment").equals("vindex")) {
            String name = word(in);
            if (!adds) {
                return new AlterVSchema.DropColumnVindex(name);
            }
            List<String> columns = in.bracketed(Tokens::name);
            return new AlterVSchema.AddColumnVindex(vindex(in, name), columns);
        }
        if (!adds) {
            return new AlterVSchema.DropAutoIncrement();
        }
        String column = in.name();
        in.expect("using");
        return new AlterVSchema.AddAutoIncrement(column, in.tableName());
    }

    private static AlterVSchema.VindexSpec vindex(Tokens in, String name) {
        String type = in.accept("using") ? word(in) : "";
        Map<String, String> parameters = new HashMap<>();
        if (in.accept("with")) {
            do {
                String parameter = word(in).toLowerCase(Locale.ROOT);
                in.expect("=");
                String value = word(in);
                parameters.put(parameter, in.accept(".") ? value + "." + word(in) : value);
            } while (in.accept(","));
        }
        return new AlterVSchema.VindexSpec(name, type, parameters);
    }

    /** Reserved words are common here: the type {@code binary}, the parameters {@code table} and {@code from}. */
    private static String word(Tokens in) {
        return in.at(Token.Kind.WORD) || in.at(Token.Kind.INTEGER) ? in.take().value() : in.nameOrString();
    }
}
