package org.shardscope.app.collation.migration;

import com.google.common.base.Ascii;
import com.google.common.base.Utf8;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.collation.text.Glyphs;
import org.shardscope.app.ui.Words;
import org.shardscope.client.schema.TableStructure.Column;
import org.shardscope.collations.CharacterSet;
import org.shardscope.collations.Collation;

/** Counts the values of one column that a conversion would treat badly, other than by losing a character. */
final class CellCounter {
    private static final int LONGEST_EXAMPLE = 40;

    private final Rule rule;
    private final ScannedColumn field;
    private String example = "";
    private long rows;

    /** {@code report} gets words for the values that passed the test, if any did. */
    record Rule(Column column, Predicate<byte[]> test, Consumer<String> report) {}

    CellCounter(Rule rule, ScannedColumn field) {
        this.rule = rule;
        this.field = field;
    }

    /** What can go wrong with the values of a column that changes. */
    static List<Rule> rulesFor(TableConversion conversion, Column column) {
        Collation present = conversion.present(column);
        Collation target = conversion.target();
        CharacterSet source = present.characterSet();
        List<Rule> rules = new ArrayList<>();
        if (column.hasMembers()) {
            return rules;
        }
        if (present.padSpace() != target.padSpace() && !column.isFixedLength()) {
            byte[] space = source.encode(" ");
            rules.add(new Rule(
                    column,
                    cell -> cell.length >= space.length
                            && Arrays.equals(cell, cell.length - space.length, cell.length, space, 0, space.length),
                    rows -> conversion
                            .findings()
                            .addChange("Trailing spaces would %s in %s: = would %s such a value without them."
                                    .formatted(
                                            target.padSpace() ? "no longer count" : "begin to count",
                                            rows,
                                            target.padSpace() ? "match" : "no longer match"))));
        }
        if (source.name().equals("latin1") && conversion.changesCharacterSet(column)) {
            rules.add(utf8InLatin1(conversion, column));
        }
        long capacity = TableConversion.capacity(conversion.convertedType(column));
        if (TableConversion.isTextType(column)
                && !conversion.keepsBytes(column)
                && capacity
                        < TableConversion.capacity(column.type())
                                / source.minBytesPerCharacter()
                                * target.characterSet().maxBytesPerCharacter()) {
            rules.add(new Rule(
                    column,
                    cell -> (long) cell.length * target.characterSet().maxBytesPerCharacter() > capacity
                            && source.convert(cell, target.characterSet()).length > capacity,
                    rows -> conversion.obstacle("The column's type would be too small for %s.".formatted(rows))));
        }
        return rules;
    }

    /** Real latin1 text beyond ASCII is almost never valid UTF-8. */
    private static Rule utf8InLatin1(TableConversion conversion, Column column) {
        LongAdder realLatin1 = new LongAdder();
        Predicate<byte[]> isUtf8 = cell -> {
            boolean valid = Utf8.isWellFormed(cell);
            realLatin1.add(valid ? 0 : 1);
            return valid && !isAscii(cell);
        };
        return new Rule(column, isUtf8, rows -> {
            conversion.utf8Holders().put(column, realLatin1.sum() == 0);
            conversion
                    .findings()
                    .addChange("UTF-8 is stored as latin1 in %s. CONVERT would garble it for good. %s"
                            .formatted(
                                    rows,
                                    realLatin1.sum() == 0
                                            ? "Convert the column in two steps, through a binary type."
                                            : "As the column also has real latin1, in "
                                                    + Words.count(realLatin1.sum(), "row")
                                                    + ", it must be mended row by row."));
        });
    }

    private static boolean isAscii(byte[] cell) {
        for (byte unit : cell) {
            if (unit < 0) {
                return false;
            }
        }
        return true;
    }

    void add(byte[] @Nullable [] row) {
        byte[] cell = row[field.position()];
        if (cell != null && rule.test().test(cell) && rows++ == 0) {
            example = Glyphs.quoted(
                    Ascii.truncate(field.value(ScannedColumn.shownPart(cell)).text(), LONGEST_EXAMPLE, "…"));
        }
    }

    void report(String table) {
        if (rows > 0) {
            rule.report()
                    .accept("%s of %s.%s (%s%s)"
                            .formatted(
                                    Words.count(rows, "value"),
                                    table,
                                    field.column().name(),
                                    rows > 1 ? "such as " : "",
                                    example));
        }
    }
}
