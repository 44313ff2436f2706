package org.shardscope.app.collation.audit;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardscope.app.collation.audit.AuditFinding.Kind;
import org.shardscope.app.collation.audit.Lookalikes.Pair;
import org.shardscope.app.collation.server.TextSchema;
import org.shardscope.app.collation.text.Glyphs;
import org.shardscope.client.schema.TableStructure;
import org.shardscope.client.schema.TableStructure.Column;
import org.shardscope.collations.Collation;
import org.shardscope.engine.catalog.VSchema;
import org.shardscope.engine.catalog.VSchemaException;
import org.shardscope.engine.catalog.vindex.ComputedVindex;
import org.shardscope.engine.catalog.vindex.KeyRange;
import org.shardscope.engine.catalog.vindex.KeyspaceId;
import org.shardscope.engine.catalog.vindex.VindexValue;
import vschema.Vschema;

/** A table's primary vindex, tried on values that its columns call equal. */
final class ShardingKey {
    /** Other parameters can name files, which a server must not make us read. */
    private static final Set<String> PARAMETERS =
            Set.of("column_count", "column_bytes", "column_vindex", "hash", "offsets", "region_bytes");

    private static final int PAIRS_TRIED_FOR_TWO_SHARDS = 20;

    private final TextSchema schema;
    private final TableStructure table;
    private final List<String> columns;
    private final String type;
    private final Optional<ComputedVindex> vindex;

    /** The description is a row of {@code SHOW VSCHEMA VINDEXES ON}: columns, name, type and parameters. */
    ShardingKey(TextSchema schema, TableStructure table, List<String> description) {
        this.schema = schema;
        this.table = table;
        columns = List.of(description.get(0).split(", ", -1));
        type = description.get(2);
        vindex = computed(type, description.get(3));
    }

    private static Optional<ComputedVindex> computed(String type, String parameters) {
        Vschema.Vindex.Builder definition = Vschema.Vindex.newBuilder().setType(type);
        for (String parameter : parameters.split("; ", -1)) {
            String[] nameAndValue = parameter.split("=", 2);
            if (nameAndValue.length == 2 && PARAMETERS.contains(nameAndValue[0])) {
                definition.putParams(nameAndValue[0], nameAndValue[1]);
            }
        }
        try {
            VSchema vschema = VSchema.of(Vschema.Keyspace.newBuilder()
                    .setSharded(true)
                    .putVindexes(type, definition.build())
                    .build());
            return vschema.vindexes().get(type) instanceof ComputedVindex found ? Optional.of(found) : Optional.empty();
        } catch (VSchemaException _) {
            return Optional.empty();
        }
    }

    List<AuditFinding> audit() {
        return IntStream.range(0, columns.size())
                .boxed()
                .flatMap(position -> table
                        .column(columns.get(position))
                        .filter(column -> column.isText() && !column.hasMembers())
                        .flatMap(column -> audit(position, column))
                        .stream())
                .toList();
    }

    private Optional<AuditFinding> audit(int position, Column column) {
        String name = table.name() + "." + column.name();
        List<String> described = List.of(name + " " + column.collation());
        Optional<Collation> collation = schema.collationOf(column);
        if (vindex.isEmpty() || collation.isEmpty()) {
            String problem = "Shardscope cannot compute %s."
                    .formatted(vindex.isEmpty() ? "a vindex of type " + type : column.collation());
            return Optional.of(new AuditFinding(Kind.UNCHECKED, name, described, problem, Optional.empty()));
        }
        Trial trial = new Trial(position, column, collation.get());
        List<Pair> separated = Lookalikes.of(collation.get())
                .filter(trial::separates)
                .limit(PAIRS_TRIED_FOR_TWO_SHARDS)
                .toList();
        if (separated.isEmpty()) {
            return Optional.empty();
        }
        String problem =
                ("The %s vindex separates values that %s calls equal. On Vitess a unique key can then hold both, and a"
                                + " query for one misses the other. The local gateway has to ask every shard, or refuse the value.")
                        .formatted(type, column.collation());
        return Optional.of(
                new AuditFinding(Kind.SHARDING_KEY, name, described, problem, Optional.of(trial.example(separated))));
    }

    private final class Trial {
        private final int position;
        private final Column column;
        private final Collation collation;

        Trial(int position, Column column, Collation collation) {
            this.position = position;
            this.column = column;
            this.collation = collation;
        }

        boolean separates(Pair pair) {
            Optional<KeyspaceId> left = id(pair.left());
            Optional<KeyspaceId> right = id(pair.right());
            return left.isPresent() && right.isPresent() && !left.equals(right) && pair.isEqualIn(collation);
        }

        /** Prefers a pair that today's shards already keep apart. */
        String example(List<Pair> separated) {
            Stream<Pair> varied = separated.stream()
                    .flatMap(pair ->
                            IntStream.rangeClosed('a', 'z').mapToObj(letter -> pair.after(Character.toString(letter))));
            return Stream.concat(separated.stream(), varied)
                    .filter(pair -> separates(pair) && !shard(pair.left()).equals(shard(pair.right())))
                    .findFirst()
                    .map(pair -> "%s goes to shard %s and %s to shard %s."
                            .formatted(
                                    Glyphs.quoted(pair.left()),
                                    shard(pair.left()),
                                    Glyphs.quoted(pair.right()),
                                    shard(pair.right())))
                    .orElseGet(() -> {
                        Pair pair = separated.getFirst();
                        return "%s has the keyspace id %s and %s has %s, so a reshard can part them."
                                .formatted(
                                        Glyphs.quoted(pair.left()),
                                        id(pair.left()).orElseThrow(),
                                        Glyphs.quoted(pair.right()),
                                        id(pair.right()).orElseThrow());
                    });
        }

        private String shard(String text) {
            KeyspaceId id = id(text).orElseThrow();
            return schema.shards().stream()
                    .filter(shard -> KeyRange.parse(shard).contains(id))
                    .findFirst()
                    .orElse("");
        }

        /** Empty if the column would not store the text as it is, or the vindex does not take it. */
        private Optional<KeyspaceId> id(String text) {
            if (text.codePointCount(0, text.length()) > column.length()
                    || (column.isFixedLength() && text.endsWith(" "))) {
                return Optional.empty();
            }
            List<VindexValue> values = new ArrayList<>(Collections.nCopies(columns.size(), VindexValue.of(1)));
            values.set(position, VindexValue.ofText(text));
            return Optional.ofNullable(vindex.orElseThrow().map(values));
        }
    }
}
