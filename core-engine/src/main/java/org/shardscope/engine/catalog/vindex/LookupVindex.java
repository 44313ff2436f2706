package org.shardscope.engine.catalog.vindex;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.value.SqlError;

/**
 * A vindex kept in a table, with the values in its {@code from} columns and the keyspace id in its {@code to} column.
 * Only writes to the {@code owner} table change it.
 */
public record LookupVindex(
        String name,
        String type,
        Map<String, String> params,
        @Nullable String owner) implements Vindex {

    @Override
    public int cost() {
        return params.containsKey("cost") ? Integer.parseInt(params.get("cost").strip()) : unique() ? 10 : 20;
    }

    @Override
    public boolean unique() {
        return type.endsWith("_unique");
    }

    /** The table's name, perhaps with a keyspace. It is the vindex's name in a VSchema that is only for planning. */
    public String table() {
        return params.getOrDefault("table", name);
    }

    /** Reads use only the first. */
    public List<String> from() {
        return Stream.of(params.getOrDefault("from", "id").split(",", -1))
                .map(String::strip)
                .toList();
    }

    public String to() {
        return params.getOrDefault("to", "keyspace_id").strip();
    }

    /** Whether the table is still being filled, so that reads must not trust it. */
    public boolean writeOnly() {
        return "true".equals(params.get("write_only"));
    }

    /** Whether a row with a NULL in one of the columns simply has no entry. */
    public boolean ignoreNulls() {
        return "true".equals(params.get("ignore_nulls"));
    }

    /** Whether the {@code from} column holds {@link #digest} rather than the value. */
    public boolean digestsValues() {
        return type.startsWith("lookup_unicodeloosemd5_hash");
    }

    /** The unsigned decimal number that stands for a text in the table, or null if the text is not UTF-8. */
    public @Nullable String digest(VindexValue value) {
        byte[] md5 = SimpleFunction.UNICODE_LOOSE_MD5.apply(value);
        return md5 == null ? null : Long.toUnsignedString(ByteBuffer.wrap(md5).getLong());
    }

    /** The keyspace id in a cell of the {@code to} column. */
    public KeyspaceId readTarget(byte[] cell) {
        byte[] id = storesNumbers() ? SimpleFunction.HASH.apply(VindexValue.ofBytes(cell)) : cell;
        if (id == null) {
            throw SqlError.general("The column %s of %s must hold unsigned integers".formatted(to(), table()));
        }
        return new KeyspaceId(id);
    }

    /** What the {@code to} column holds for a keyspace id. */
    public Literal target(KeyspaceId id) {
        if (!storesNumbers()) {
            return Literal.binary(id.bytes());
        }
        if (id.bytes().length != Long.BYTES) {
            throw SqlError.general("The vindex %s of type %s can hold only 8-byte keyspace ids".formatted(name, type));
        }
        return Literal.of(new BigInteger(Long.toUnsignedString(VindexFunctions.reverseDes(id.bytes()))));
    }

    private boolean storesNumbers() {
        return type.contains("_hash");
    }
}
