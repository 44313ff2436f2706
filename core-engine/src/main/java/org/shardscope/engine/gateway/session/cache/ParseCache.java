package org.shardscope.engine.gateway.session.cache;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.Shape;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Fingerprint;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.Stencil;

/**
 * Parses statements, but reads only the values of one whose text is an earlier one's with other values. Threads share it
 * without locks: a form never changes, and one that is lost to a race is learnt again.
 */
public final class ParseCache {
    private static final int SLOTS = 1024;
    private static final int MAX_LENGTH = 1024;

    /** Learning costs more than parsing, so forms that share a slot must not replace each other at every turn. */
    private static final int MISSES_PER_LESSON = 8;

    /** What all statements that fit the stencil have in common. */
    record Form(
            Dialect dialect,
            Stencil stencil,
            Statement example,
            Shape.Key key,
            StatementFacts facts,
            String fingerprint) {}

    private final @Nullable Form[] forms = new Form[SLOTS];
    private final int[] misses = new int[SLOTS];

    public ParsedStatement parse(String sql, Dialect dialect) {
        if (sql.length() > MAX_LENGTH) {
            return new ParsedStatement(sql, Parser.parse(sql, dialect));
        }
        int slot = Math.floorMod(Stencil.hash(sql), SLOTS);
        Form form = forms[slot];
        if (form != null
                && form.dialect().equals(dialect)
                && form.stencil().match(sql) instanceof List<Literal> values) {
            return new ParsedStatement(sql, form, values);
        }
        Statement statement = Parser.parse(sql, dialect);
        if (misses[slot]++ % MISSES_PER_LESSON == 0
                && Shape.of(statement) instanceof Shape shape
                && Stencil.cut(sql, dialect, shape.values()) instanceof Stencil stencil) {
            form = new Form(
                    dialect,
                    stencil,
                    statement,
                    shape.key(),
                    new StatementFacts(statement),
                    Fingerprint.of(sql, dialect));
            forms[slot] = form;
            return new ParsedStatement(sql, form, shape.values());
        }
        return new ParsedStatement(sql, statement);
    }
}
