package org.shardscope.engine.catalog;

import java.math.BigInteger;
import org.shardscope.engine.sql.Expression.Literal;

/** With no schema the literal is trusted, as Vitess trusts it. */
record UntypedValues() implements ColumnValues {
    @Override
    public VindexValue stored(Literal literal) {
        return literal.kind() == Literal.Kind.INTEGER
                ? VindexValue.ofInteger(new BigInteger(literal.value()).toString())
                : VindexValue.ofBytes(literal.bytes());
    }

    @Override
    public Match comparedNotNull(Literal literal, KeyFunction.Input input) {
        return new Match.Value(stored(literal));
    }

    @Override
    public boolean equalValuesAgree(KeyFunction.Input input) {
        return true;
    }
}
