package org.shardscope.engine.control.workflow.migration;

import com.google.common.base.Splitter;
import com.google.protobuf.Descriptors;
import io.vitess.proto.Topodata;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.gateway.schema.ManagedChanges;
import org.shardscope.engine.tablet.TabletAlias;
import org.shardscope.engine.wire.Row;
import vtctldata.Vtctldata.SchemaMigration;
import vttime.Vttime;

/** The rows of SHOW VITESS_MIGRATIONS: those of Vitess's columns that have a meaning here, in its order. Times are UTC. */
final class MigrationListing {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

    /** Each column, with the field of the gRPC message if that has another name. */
    private static final List<String> COLUMNS =
            Splitter.onPattern("\\s+").omitEmptyStrings().splitToList("""
            migration_uuid=uuid keyspace shard mysql_schema=schema mysql_table=table migration_statement strategy options
            added_timestamp=added_at requested_timestamp=requested_at started_timestamp=started_at liveness_timestamp
            completed_timestamp=completed_at migration_status=status retries tablet progress migration_context ddl_action
            message eta_seconds rows_copied table_rows postpone_completion allow_concurrent is_view ready_to_complete
            last_throttled_timestamp=last_throttled_at component_throttled cancelled_timestamp=cancelled_at postpone_launch
            stage cutover_attempts is_immediate_operation""");

    private MigrationListing() {}

    static ManagedChanges.Listing of(List<SchemaMigration> migrations) {
        return new ManagedChanges.Listing(
                COLUMNS.stream().map(column -> column.replaceFirst("=.*", "")).toList(),
                migrations.stream()
                        .map(migration -> Row.ofText(COLUMNS.stream()
                                .map(column -> cell(migration, column))
                                .toArray(String[]::new)))
                        .toList());
    }

    private static @Nullable String cell(SchemaMigration migration, String column) {
        return switch (migration.getField(
                SchemaMigration.getDescriptor().findFieldByName(column.replaceFirst(".*=", "")))) {
            case Vttime.Time time ->
                time.getSeconds() == 0 ? null : TIME.format(Instant.ofEpochSecond(time.getSeconds()));
            case Topodata.TabletAlias alias -> alias.getUid() == 0 ? "" : new TabletAlias(alias.getUid()).toString();
            case Descriptors.EnumValueDescriptor word -> word.getName().toLowerCase(Locale.ROOT);
            case Boolean flag -> flag ? "1" : "0";
            case Object other -> other.toString();
        };
    }
}
