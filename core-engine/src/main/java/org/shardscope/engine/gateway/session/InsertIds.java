package org.shardscope.engine.gateway.session;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.TableRule;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.SelectItem;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.wire.Ok;

/** An OK packet reports an id that the client gave as well as one that was generated. LAST_INSERT_ID() takes only the second. */
final class InsertIds {
    private InsertIds() {}

    static boolean wasGenerated(Statement statement, Ok ok, SessionState session) {
        if (!(statement instanceof Statement.Insert insert)) {
            return false;
        }
        boolean oneRow =
                insert.source() instanceof Query.Values values && values.rows().size() == 1;
        if (oneRow && !insert.onDuplicate().isEmpty() && ok.affectedRows() != 1) {
            return false;
        }
        int position = positionOfId(insert, session);
        if (position < 0) {
            return true;
        }
        if (insert.source() instanceof Query.Values values) {
            return values.rows().stream()
                    .anyMatch(row -> position >= row.size() || asksForId(row.get(position), session));
        }
        Query.Select select = insert.source().firstSelect();
        return select != null
                && position < select.items().size()
                && select.items().get(position) instanceof SelectItem.Item item
                && asksForId(item.expression(), session);
    }

    /** Where the generated column stands among the values, or -1 if the statement leaves it out. */
    private static int positionOfId(Statement.Insert insert, SessionState session) {
        TableName name = insert.table().name();
        if (session.catalog().findViewKeyspace(name.schema(), name.name(), session.target.keyspace()) != null) {
            return -1;
        }
        Keyspace keyspace = session.catalog().findKeyspace(requireNonNullElse(name.schema(), session.anyKeyspace()));
        if (session.target.destination() != null && keyspace != null && keyspace.findTable(name.name()) == null) {
            return -1;
        }
        Table table = session.catalog().findTable(name.schema(), name.name(), session.target.keyspace());
        TableRule.AutoIncrement sequence = table.autoIncrement();
        String id = sequence != null
                ? sequence.column()
                : table.columns().stream()
                        .filter(Column::autoIncrement)
                        .map(Column::name)
                        .findFirst()
                        .orElse("");
        List<String> columns = !insert.columns().isEmpty()
                ? insert.columns()
                : table.columns().stream()
                        .filter(column -> !column.invisible())
                        .map(Column::name)
                        .toList();
        return IntStream.range(0, columns.size())
                .filter(i -> columns.get(i).equalsIgnoreCase(id))
                .findFirst()
                .orElse(-1);
    }

    private static boolean asksForId(Expression value, SessionState session) {
        Map<String, String> variables = session.link.settings().variables();
        return switch (value) {
            case Expression.Default _ -> true;
            case Expression.UserVariable variable -> !variables.containsKey(UserVariables.sqlName(variable.name()));
            case Literal literal ->
                literal.kind() == Literal.Kind.NULL
                        || (literal.value().equals("0")
                                && !variables.getOrDefault("sql_mode", "").contains("NO_AUTO_VALUE_ON_ZERO"));
            default -> false;
        };
    }
}
