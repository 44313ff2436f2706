package org.shardscope.app.collation.compare;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.shardscope.app.collation.text.Reasons;
import org.shardscope.collations.Collation;
import org.shardscope.collations.Comparison;
import org.shardscope.collations.Comparison.Position;
import org.shardscope.collations.Comparison.Reason;
import org.shardscope.collations.Explanation;
import org.shardscope.collations.Explanation.Unit;
import org.shardscope.collations.Explanation.Weight;

/**
 * One string of a comparison as columns: one for each unit, and one more if padding or the string's end takes part.
 *
 * @param deciding the column, and the weight in it, that decides the order
 */
record Strip(List<Column> columns, Optional<Position> deciding) {
    private static final HexFormat BYTES = HexFormat.ofDelimiter(" ").withUpperCase();

    enum Mark {
        NONE,
        CONTRACTION,
        EXPANSION,
        IGNORABLE,
        IMPLICIT,
        /** The character set lacks the character. */
        LOST,
        PADDING,
        END
    }

    record Column(String text, String bytes, Mark mark, List<List<Weight>> weights) {}

    static Strip of(Collation collation, Comparison comparison, boolean left) {
        Explanation explanation = left ? comparison.left() : comparison.right();
        Optional<Position> deciding = left ? comparison.leftPosition() : comparison.rightPosition();
        List<Column> columns = new ArrayList<>();
        for (Unit unit : explanation.units()) {
            String text = explanation.text().substring(unit.start(), unit.end());
            String bytes = BYTES.formatHex(collation.characterSet().encode(text));
            columns.add(new Column(text, bytes, mark(unit), unit.weights()));
        }
        boolean ranOut = comparison.order() != 0 && deciding.isEmpty();
        if (ranOut) {
            deciding = Optional.of(new Position(columns.size(), 0));
        }
        if (ranOut && comparison.reason() == Reason.LENGTH) {
            List<List<Weight>> none = Collections.nCopies(explanation.levels().size(), List.of());
            columns.add(new Column("", "", Mark.END, none));
        } else if (ranOut || (comparison.reason() == Reason.EQUAL_BY_PADDING && Reasons.padsLeft(comparison) == left)) {
            Unit space = collation.explain(" ").units().getFirst();
            columns.add(new Column(" ", "", Mark.PADDING, space.weights()));
        }
        return new Strip(columns, deciding);
    }

    private static Mark mark(Unit unit) {
        if (unit.replaced()) {
            return Mark.LOST;
        }
        return switch (unit.kind()) {
            case PLAIN -> Mark.NONE;
            case CONTRACTION -> Mark.CONTRACTION;
            case EXPANSION -> Mark.EXPANSION;
            case IGNORABLE -> Mark.IGNORABLE;
            case IMPLICIT -> Mark.IMPLICIT;
        };
    }
}
