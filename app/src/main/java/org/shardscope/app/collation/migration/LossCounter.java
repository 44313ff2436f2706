package org.shardscope.app.collation.migration;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.shardscope.app.collation.migration.MigrationFindings.Loss;
import org.shardscope.app.collation.migration.MigrationFindings.Row;
import org.shardscope.app.collation.text.Glyphs;
import org.shardscope.collations.CharacterSet;

/** Counts the rows of one column that hold a character which the target character set lacks. */
final class LossCounter {
    private final ScannedColumn field;
    private final CharacterSet source;
    private final CharacterSet target;
    private final Set<String> characters = new LinkedHashSet<>();
    private final List<Row> examples = new ArrayList<>();
    private boolean moreCharacters;
    private long rows;

    LossCounter(ScannedColumn field, CharacterSet target) {
        this.field = field;
        this.source = field.collation().orElseThrow().characterSet();
        this.target = target;
    }

    /** Other character sets than these have bytes that stand for no character, so even utf8mb4 can lose them. */
    static boolean canLose(CharacterSet source, CharacterSet target) {
        return !source.name().equals(target.name())
                && !(target.name().equals("utf8mb4")
                        && (source.isUnicode() || source.name().equals("latin1")));
    }

    ScannedColumn field() {
        return field;
    }

    void add(byte[] cell, Supplier<Row> row) {
        if (findLost(cell)) {
            rows++;
            if (examples.size() < ScanLimits.ROWS_OF_A_COLLISION) {
                examples.add(row.get());
            }
        }
    }

    Optional<Loss> loss(String table) {
        return rows == 0
                ? Optional.empty()
                : Optional.of(new Loss(
                        table, field.column().name(), rows, List.copyOf(characters), moreCharacters, examples));
    }

    private boolean findLost(byte[] cell) {
        boolean found = false;
        String text = source.decode(cell);
        for (int index = 0, at = 0; at < cell.length; ) {
            int codePoint = text.codePointAt(index);
            int end = at + source.prefixLength(cell, at, cell.length - at, 1);
            if (!target.canEncode(codePoint)) {
                found = true;
                remember(Glyphs.withCodePoint(codePoint));
            } else if (codePoint == '?' && !Arrays.equals(Arrays.copyOfRange(cell, at, end), source.encode("?"))) {
                found = true;
                remember("0x" + HexFormat.of().withUpperCase().formatHex(cell, at, end) + " (undefined)");
            }
            index += Character.charCount(codePoint);
            at = end;
        }
        return found;
    }

    private void remember(String character) {
        if (characters.size() < ScanLimits.CHARACTERS_OF_A_COLUMN) {
            characters.add(character);
        } else {
            moreCharacters |= !characters.contains(character);
        }
    }
}
