package org.shardscope.engine.sql;

import org.shardscope.engine.sql.Expression.And;
import org.shardscope.engine.sql.Expression.Assign;
import org.shardscope.engine.sql.Expression.Between;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Collate;
import org.shardscope.engine.sql.Expression.InList;
import org.shardscope.engine.sql.Expression.InQuery;
import org.shardscope.engine.sql.Expression.Is;
import org.shardscope.engine.sql.Expression.Like;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expression.Not;
import org.shardscope.engine.sql.Expression.Or;
import org.shardscope.engine.sql.Expression.Quantified;
import org.shardscope.engine.sql.Expression.Unary;

/** How tightly operators bind, loosest first. */
final class Precedence {
    static final int ASSIGN = 0;
    static final int OR = 1;
    static final int XOR = 2;
    static final int AND = 3;
    static final int NOT = 4;
    static final int COMPARISON = 5;
    static final int PREDICATE = 6;
    static final int BIT_OR = 7;
    static final int BIT_AND = 8;
    static final int SHIFT = 9;
    static final int SUM = 10;
    static final int PRODUCT = 11;
    static final int BIT_XOR = 12;
    static final int CONCAT = 13;
    static final int UNARY = 14;
    static final int COLLATE = 15;
    static final int PRIMARY = 16;

    private Precedence() {}

    static int of(Operator operator) {
        return switch (operator) {
            case XOR -> XOR;
            case EQUAL, NULL_SAFE_EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL -> COMPARISON;
            case SOUNDS_LIKE, MEMBER_OF -> PREDICATE;
            case BIT_OR -> BIT_OR;
            case BIT_AND -> BIT_AND;
            case SHIFT_LEFT, SHIFT_RIGHT -> SHIFT;
            case ADD, SUBTRACT -> SUM;
            case MULTIPLY, DIVIDE, INTEGER_DIVIDE, MODULO -> PRODUCT;
            case BIT_XOR -> BIT_XOR;
            case JSON_EXTRACT, JSON_UNQUOTE_EXTRACT -> PRIMARY;
        };
    }

    static int of(Expression expression) {
        return switch (expression) {
            case Literal literal -> literal.sql().startsWith("-") ? UNARY : PRIMARY;
            case Assign _ -> ASSIGN;
            case Or _ -> OR;
            case And _ -> AND;
            case Not _ -> NOT;
            case Is _, Quantified _ -> COMPARISON;
            case Between _, InList _, InQuery _, Like _ -> PREDICATE;
            case Binary binary -> of(binary.operator());
            case Unary _ -> UNARY;
            case Collate _ -> COLLATE;
            default -> PRIMARY;
        };
    }
}
