package org.shardscope.engine.sql;

import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The text being printed, and the phrases that every printer uses. */
final class SqlWriter {
    final boolean keepsNames;
    private final StringBuilder text = new StringBuilder(128);

    SqlWriter(boolean keepsNames) {
        this.keepsNames = keepsNames;
    }

    SqlWriter add(String piece) {
        text.append(piece);
        return this;
    }

    SqlWriter addIf(boolean condition, String piece) {
        return condition ? add(piece) : this;
    }

    SqlWriter keyword(Enum<?> constant) {
        return add(constant.name().toLowerCase(Locale.ROOT));
    }

    SqlWriter name(String name) {
        return add(Printer.identifier(name));
    }

    SqlWriter name(TableName name) {
        return add(Printer.print(name));
    }

    SqlWriter userVariable(String name) {
        return add("@").add(Printer.isPlain(name) ? name : Printer.quote(name));
    }

    SqlWriter alias(@Nullable String alias) {
        return alias == null ? this : add(" as ").name(alias);
    }

    /** Names in brackets, or nothing for none. */
    SqlWriter names(List<String> names) {
        return names.isEmpty() ? this : add("(").list(names, this::name).add(")");
    }

    /** Each word with a space after it. */
    SqlWriter words(List<String> words) {
        for (String word : words) {
            add(word).add(" ");
        }
        return this;
    }

    <T> SqlWriter list(List<T> items, Consumer<T> write) {
        for (int i = 0; i < items.size(); i++) {
            addIf(i > 0, ", ");
            write.accept(items.get(i));
        }
        return this;
    }

    SqlWriter expression(Expression expression) {
        return operand(expression, Precedence.ASSIGN);
    }

    /** In brackets if it binds more loosely than {@code loosest}. */
    SqlWriter operand(Expression expression, int loosest) {
        if (Precedence.of(expression) >= loosest) {
            return ExpressionPrinter.expression(this, expression);
        }
        return ExpressionPrinter.expression(add("("), expression).add(")");
    }

    SqlWriter expressions(List<Expression> expressions) {
        return list(expressions, this::expression);
    }

    SqlWriter clause(String keyword, @Nullable Expression expression) {
        return expression == null ? this : add(keyword).expression(expression);
    }

    SqlWriter order(List<OrderItem> items) {
        return list(items, item -> expression(item.expression()).addIf(item.descending(), " desc"));
    }

    SqlWriter orderAndLimit(List<OrderItem> order, @Nullable Limit limit) {
        addIf(!order.isEmpty(), " order by ").order(order);
        if (limit == null) {
            return this;
        }
        add(" limit ");
        if (limit.offset() != null) {
            expression(limit.offset()).add(", ");
        }
        return expression(limit.count());
    }

    int length() {
        return text.length();
    }

    String textFrom(int start) {
        return text.substring(start);
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
