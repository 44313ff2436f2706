package org.shardscope.app.health.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.client.ClusterException;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.vindex.ColumnVindex;
import org.shardscope.engine.catalog.vindex.LookupVindex;
import org.shardscope.engine.catalog.vindex.VindexValue;

/**
 * A lookup vindex with both of its tables.
 *
 * @param columns the owner's
 * @param from the same values in the lookup table
 */
record OwnedLookup(LookupVindex vindex, Table owner, List<Column> columns, Table table, List<Column> from, Column to) {
    interface Inspection {
        void of(OwnedLookup lookup) throws ClusterException;
    }

    /** One that cannot be checked is noted. */
    static void each(Table owner, ShardReader reader, CheckOutcome outcome, Inspection inspection) {
        for (ColumnVindex used : owner.vindexes()) {
            if (used.vindex() instanceof LookupVindex vindex && Strings.isNullOrEmpty(vindex.owner())) {
                outcome.notChecked(
                        owner + " " + vindex.name(), "It has no owner, so no table says which entries it should have.");
            }
        }
        for (ColumnVindex owned : owner.ownedVindexes()) {
            LookupVindex vindex = (LookupVindex) owned.vindex();
            outcome.attempt(owner + " " + vindex.name(), () -> {
                if (vindex.writeOnly()) {
                    throw new ClusterException("It is write_only: its table is still being filled.");
                }
                Table table = reader.catalog().resolve(vindex.table(), owner.keyspace());
                reader.schema().requireSettled(table);
                inspection.of(new OwnedLookup(
                        vindex,
                        owner,
                        DataCheck.columns(owner, owned.columns()),
                        table,
                        DataCheck.columns(table, vindex.from()),
                        table.column(vindex.to())));
            });
        }
    }

    String subject() {
        return owner + " " + vindex.name();
    }

    List<Column> entryColumns() {
        return Stream.concat(from.stream(), Stream.of(to)).toList();
    }

    /** The cells of the entry that a row of the owner needs, if it needs one. */
    Optional<List<byte[]>> entryFor(ShardRow row) {
        return row.cells(columns)
                .flatMap(values -> row.keyspaceId()
                        .map(id -> Stream.concat(
                                        values.stream()
                                                .map(value -> vindex.digestsValues()
                                                        ? requireNonNull(vindex.digest(VindexValue.ofBytes(value)))
                                                                .getBytes(UTF_8)
                                                        : value),
                                        Stream.of(vindex.target(id).bytes()))
                                .toList()));
    }
}
