package org.shardscope.engine.sql;

import java.util.List;
import java.util.Map;

/**
 * Vitess's ALTER VSCHEMA.
 *
 * @param target the table, or the vindex that is created or dropped, with its keyspace if one is named
 */
public record AlterVSchema(TableName target, Change change, String text) implements Statement {
    /** {@code type} is empty where only the name is given. The owner is among the parameters. */
    public record VindexSpec(String name, String type, Map<String, String> parameters) {
        public VindexSpec {
            parameters = Map.copyOf(parameters);
        }
    }

    public sealed interface Change {}

    public record CreateVindex(VindexSpec vindex) implements Change {}

    public record DropVindex() implements Change {}

    public record AddTable(boolean sequence) implements Change {}

    public record DropTable(boolean sequence) implements Change {}

    public record AddColumnVindex(VindexSpec vindex, List<String> columns) implements Change {
        public AddColumnVindex {
            columns = List.copyOf(columns);
        }
    }

    public record DropColumnVindex(String name) implements Change {}

    public record AddAutoIncrement(String column, TableName sequence) implements Change {}

    public record DropAutoIncrement() implements Change {}
}
