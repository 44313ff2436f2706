package org.shardscope.engine.gateway.session.input;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.collations.CharacterSet;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.literal.NumberValues;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.schema.TypeFamily;
import org.shardscope.engine.sql.CellForm;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.LoadData;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** Turns the lines of a LOAD DATA into the rows of an INSERT that stores the same values. */
public final class LoadedRows {
    private final Table table;
    private final CharacterSet charset;
    private final List<Expression> fields;
    private final boolean fixedWidths;

    /** By the column's name as the table spells it. */
    private final Map<String, Expression> assigned = new LinkedHashMap<>();

    /** The column of each field, or null where it goes to a variable. */
    private final List<@Nullable Column> targets = new ArrayList<>();

    private final Map<String, Literal> variables = new HashMap<>();

    public LoadedRows(LoadData load, Table table, CharacterSet charset) {
        this.table = table;
        this.charset = charset;
        fixedWidths = LineReader.hasFixedWidths(load.format());
        fields = !load.fields().isEmpty()
                ? load.fields()
                : table.visibleColumnNames().stream()
                        .<Expression>map(Expression.Column::of)
                        .toList();
        fields.forEach(field -> targets.add(field instanceof Expression.Column named ? column(named) : null));
        load.assignments()
                .forEach(assignment -> assigned.put(column(assignment.column()).name(), assignment.value()));
    }

    /** The column or variable that each field of a line goes to. */
    public List<Expression> fields() {
        return fields;
    }

    /** The columns of each {@link #row}. Those of SET come last, as they may read the others. */
    public List<String> columns() {
        return Stream.concat(
                        targets.stream()
                                .flatMap(Stream::ofNullable)
                                .map(Column::name)
                                .filter(name -> !assigned.containsKey(name)),
                        assigned.keySet().stream())
                .toList();
    }

    /** What the last line put into user variables. */
    public Map<String, Literal> variables() {
        return variables;
    }

    public List<Expression> row(List<byte @Nullable []> line) {
        List<Expression> row = new ArrayList<>(fields.size() + assigned.size());
        Map<String, Expression> replaced = new HashMap<>();
        for (int i = 0; i < fields.size(); i++) {
            Column column = targets.get(i);
            Literal value = i < line.size() ? literal(line.get(i)) : column == null ? Literal.NULL : missing(column);
            if (column == null) {
                variables.put(((Expression.UserVariable) fields.get(i)).name().toLowerCase(Locale.ROOT), value);
            } else if (assigned.containsKey(column.name())) {
                replaced.put(column.name(), value);
            } else {
                row.add(column.generated() ? new Expression.Default() : value);
            }
        }
        assigned.forEach((name, value) -> {
            row.add(withFields(value, replaced));
            replaced.remove(name);
        });
        return row;
    }

    private Expression withFields(Expression value, Map<String, Expression> replaced) {
        Expression bound = Rewriter.ofExpressions(part -> part instanceof Expression.UserVariable(String name)
                                && variables.get(name.toLowerCase(Locale.ROOT)) instanceof Literal field
                        ? field
                        : part)
                .expression(value);
        return replaced.isEmpty()
                ? bound
                : Expressions.transform(
                        bound,
                        part -> part instanceof Expression.Column named
                                        && replaced.get(column(named).name()) instanceof Expression field
                                ? asStored(field, column(named))
                                : part);
    }

    /** An INSERT cannot name a column twice, so what SET reads of a column that it then replaces is worked out here. */
    private static Expression asStored(Expression field, Column column) {
        return switch (TypeFamily.of(column)) {
            case TEXT -> field;
            case INTEGER, DECIMAL ->
                Expression.KeywordCall.cast(
                        field, "decimal(65, " + NumberValues.of(column).scale() + ")");
            default ->
                throw SqlError.unsupported(
                        "a SET that reads the loaded column '%s' and assigns it. Load that field into a variable"
                                .formatted(column.name()));
        };
    }

    /** A server clears such a column rather than give it its default, though between terminators NULL stays NULL. */
    private Literal missing(Column column) {
        if (column.autoIncrement() || (!fixedWidths && column.nullable() && column.defaultSql() == null)) {
            return Literal.NULL;
        }
        return CellForm.ofDataType(column.dataType()) == CellForm.STRING ? Literal.string("") : Literal.of(0);
    }

    private Literal literal(byte @Nullable [] field) {
        if (field == null) {
            return Literal.NULL;
        }
        String text = charset.isBinary() ? "" : charset.decode(field);
        if (!Arrays.equals(charset.encode(text), field)) {
            if (charset.serverKind() == ServerKind.MYSQL && !charset.isBinary()) {
                throw new SqlError(
                        ErrorCode.INVALID_CHARACTERS,
                        "Invalid " + charset.name()
                                + " character string in the file. Load raw bytes with CHARACTER SET binary");
            }
            return Literal.binary(field);
        }
        return text.chars().allMatch(c -> c < 0x80) ? Literal.string(text) : Literal.encoded(charset.name(), field);
    }

    private Column column(Expression.Column named) {
        Column column = table.findColumn(named.name());
        if (column == null) {
            throw new SqlError(ErrorCode.UNKNOWN_COLUMN, "Unknown column '" + named.name() + "' in 'field list'");
        }
        return column;
    }
}
