package org.shardscope.engine.catalog.literal;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.schema.TypeFamily;
import org.shardscope.engine.catalog.vindex.KeyFunction;
import org.shardscope.engine.catalog.vindex.VindexValue;
import org.shardscope.engine.sql.Expression.Literal;

/** A column of another type, where a literal is known only if it is spelt as the server would print it. */
record FormattedValues(Column column) implements ColumnValues {
    private static final Pattern MOMENT = Pattern.compile(
            "([1-9]\\d{3}-\\d\\d-\\d\\d)(?: ((?:[01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d)(?:\\.(\\d{1,6}))?)?");

    @Override
    public @Nullable VindexValue stored(Literal literal) {
        boolean string = literal.kind() == Literal.Kind.STRING && StringValues.isUtf8(literal);
        boolean temporal = literal.kind() == Literal.Kind.DATE || literal.kind() == Literal.Kind.TIMESTAMP;
        String text = literal.value();
        return switch (TypeFamily.of(column)) {
            case ENUM ->
                string && text.matches("[A-Za-z][\\w-]*") && column.labels().contains(text)
                        ? VindexValue.ofText(text)
                        : null;
            case DATE, DATETIME -> string || temporal ? moment(text) : null;
            default -> null;
        };
    }

    @Override
    public ValueMatch comparedNotNull(Literal literal, KeyFunction.Input input) {
        return ValueMatch.of(stored(literal));
    }

    @Override
    public boolean equalValuesAgree(KeyFunction.Input input) {
        TypeFamily family = TypeFamily.of(column);
        return family == TypeFamily.ENUM || family == TypeFamily.DATE || family == TypeFamily.DATETIME;
    }

    private @Nullable VindexValue moment(String text) {
        Matcher parts = MOMENT.matcher(text);
        if (!parts.matches() || !isDay(parts.group(1))) {
            return null;
        }
        if (TypeFamily.of(column) == TypeFamily.DATE) {
            return parts.group(2) == null ? VindexValue.ofText(text) : null;
        }
        int digits = column.typeSizes().isEmpty() ? 0 : column.typeSizes().getFirst();
        String fraction = Objects.requireNonNullElse(parts.group(3), "");
        if (fraction.length() > digits) {
            return null;
        }
        return VindexValue.ofText(parts.group(1) + " " + Objects.requireNonNullElse(parts.group(2), "00:00:00")
                + (digits == 0 ? "" : "." + fraction + "0".repeat(digits - fraction.length())));
    }

    private static boolean isDay(String text) {
        try {
            return LocalDate.parse(text).toString().equals(text);
        } catch (DateTimeException e) {
            return false;
        }
    }
}
