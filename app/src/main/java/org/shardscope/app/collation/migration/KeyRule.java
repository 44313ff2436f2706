package org.shardscope.app.collation.migration;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.schema.TableStructure.Index;
import org.shardscope.collations.CharacterSet;
import org.shardscope.collations.Collation;
import org.shardscope.collations.ServerKind;

/**
 * How a unique key will compare rows once its text has the target collation.
 *
 * @param number its place among the table's rules; a table has at most 128 keys
 * @param fields one for each part of the key
 */
record KeyRule(byte number, Index key, List<ScannedColumn> fields, Collation target) {
    /** Null for a row with a NULL in the key, which equals no other row. */
    @Nullable
    KeyEntry entry(byte[] @Nullable [] row, int shard, List<ScannedColumn> identity) {
        List<byte[]> parts = new ArrayList<>(fields.size() + 1);
        List<byte[]> shown = new ArrayList<>(fields.size() + identity.size());
        parts.add(new byte[] {number});
        long presentHash = 0;
        for (int i = 0; i < fields.size(); i++) {
            ScannedColumn field = fields.get(i);
            byte[] cell = row[field.position()];
            if (cell == null) {
                return null;
            }
            int prefix = key.parts().get(i).prefix();
            if (field.isCollated()) {
                Collation present = field.collation().orElseThrow();
                byte[] indexed = indexed(cell, present.characterSet(), prefix, field);
                parts.add(target.equalityKey(present.characterSet().convert(indexed, target.characterSet())));
                presentHash = 31 * presentHash + present.hash(indexed);
            } else {
                parts.add(prefix > 0 && prefix < cell.length ? Arrays.copyOf(cell, prefix) : cell);
            }
            shown.add(ScannedColumn.shownPart(cell));
        }
        for (ScannedColumn field : identity) {
            byte[] cell = row[field.position()];
            shown.add(cell == null ? new byte[0] : ScannedColumn.shownPart(cell));
        }
        return new KeyEntry(CellCodec.pack(parts), presentHash, shard, CellCodec.pack(shown));
    }

    /**
     * Whether the server may not follow the collation for this row. MariaDB pads CHAR by bytes or by characters, as the
     * storage engine and the value's length have it, and in a Unicode NO PAD collation that padding counts.
     */
    boolean isUncertain(byte[] @Nullable [] row) {
        if (target.padSpace()
                || target.serverKind() != ServerKind.MARIADB
                || !(target.name().contains("_uca") || target.name().contains("_unicode_"))) {
            return false;
        }
        for (ScannedColumn field : fields) {
            byte[] cell = row[field.position()];
            if (cell != null
                    && field.column().isFixedLength()
                    && !field.value(cell).text().chars().allMatch(unit -> unit >= ' ' && unit <= '~')) {
                return true;
            }
        }
        return false;
    }

    static int numberIn(byte[] entryKey) {
        return Byte.toUnsignedInt(CellCodec.unpack(entryKey).getFirst()[0]);
    }

    /** The characters that the key holds. CHAR's padding is not among them, even where a prefix ends in it. */
    private static byte[] indexed(byte[] cell, CharacterSet characterSet, int prefix, ScannedColumn field) {
        int length = prefix == 0 ? cell.length : characterSet.prefixLength(cell, 0, cell.length, prefix);
        if (field.column().isFixedLength()) {
            byte[] space = characterSet.encode(" ");
            while (length >= space.length
                    && Arrays.equals(cell, length - space.length, length, space, 0, space.length)) {
                length -= space.length;
            }
        }
        return length == cell.length ? cell : Arrays.copyOf(cell, length);
    }
}
