package org.shardscope.engine.plan.column;

import java.util.ArrayList;
import java.util.List;
import org.shardscope.engine.plan.column.Term.Text;
import org.shardscope.engine.plan.context.StoredColumn;

/** The columns of a derived table in the making. Text takes two: its spelling, then its key. */
final class SelectList {
    private final String alias;
    private final List<String> items = new ArrayList<>();

    SelectList(String alias) {
        this.alias = StoredColumn.quote(alias);
    }

    /** Returns the term as a query over the derived table sees it. */
    Term add(Term term) {
        String value = name(term.sql());
        return term.rename(value, term instanceof Text text && text.key() != null ? name(text.key()) : null);
    }

    private String name(String sql) {
        String name = "c" + items.size();
        items.add(sql + " AS " + name);
        return alias + "." + name;
    }

    int size() {
        return items.size();
    }

    /** {@code rest} is all that follows the select list. */
    String select(String rest) {
        return "SELECT " + String.join(", ", items) + rest;
    }

    String table(String rest) {
        return named(select(rest));
    }

    String named(String query) {
        return "(" + query + ") AS " + alias;
    }
}
