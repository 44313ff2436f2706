package org.shardscope.engine.gateway.session.cache;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.Shape;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Fingerprint;
import org.shardscope.engine.sql.Statement;

/** A statement with its text. What an earlier one of its form has shown is not sought again. */
public final class ParsedStatement {
    private final String sql;
    private final Statement statement;
    private final ParseCache.@Nullable Form form;
    private final List<Literal> values;

    public ParsedStatement(String sql, Statement statement) {
        this.sql = sql;
        this.statement = statement;
        this.form = null;
        this.values = List.of();
    }

    public ParsedStatement(String sql, ParseCache.Form form, List<Literal> values) {
        this.sql = sql;
        this.statement = Shape.withValues(form.example(), values);
        this.form = form;
        this.values = values;
    }

    public String sql() {
        return sql;
    }

    public Statement statement() {
        return statement;
    }

    public @Nullable Shape shape() {
        return form == null ? Shape.of(statement) : new Shape(form.key(), values);
    }

    public StatementFacts facts() {
        return form == null ? new StatementFacts(statement) : form.facts();
    }

    public String fingerprint(Dialect dialect) {
        return form == null ? Fingerprint.of(sql, dialect) : form.fingerprint();
    }
}
