package org.shardscope.engine.catalog.literal;

import java.math.BigInteger;
import org.shardscope.engine.catalog.vindex.KeyFunction;
import org.shardscope.engine.catalog.vindex.VindexValue;
import org.shardscope.engine.sql.Expression.Literal;

/** With no schema the literal is trusted, as Vitess trusts it. */
public record UntypedValues() implements ColumnValues {
    @Override
    public VindexValue stored(Literal literal) {
        return literal.kind() == Literal.Kind.INTEGER
                ? VindexValue.ofInteger(new BigInteger(literal.value()).toString())
                : VindexValue.ofBytes(literal.bytes());
    }

    @Override
    public ValueMatch comparedNotNull(Literal literal, KeyFunction.Input input) {
        return new ValueMatch.Value(stored(literal));
    }

    @Override
    public boolean equalValuesAgree(KeyFunction.Input input) {
        return true;
    }
}
