package org.shardscope.engine.exec.write;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.literal.ColumnValues;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.vindex.VindexValue;
import org.shardscope.engine.exec.shard.IdSteps;
import org.shardscope.engine.exec.shard.ShardSession;
import org.shardscope.engine.exec.shard.SideConnection;
import org.shardscope.engine.plan.write.InsertPlan;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Statement.Insert;
import org.shardscope.engine.wire.RowStream;

/** Fills the auto-increment column of one INSERT's rows, where it is missing, NULL, 0 or DEFAULT. */
final class AutoIds implements AutoCloseable {
    /** The statement with an id in every row, and those of the ids that are new, in order. */
    record Filled(Insert statement, List<List<Expression>> rows, List<Literal> generated) {}

    private final InsertPlan plan;
    private final Sequences sequences;
    private final NativeCounters counters;
    private final ShardSession session;
    private NativeCounters.@Nullable Counter counter;
    private @Nullable UnseenIds unseen;
    private @Nullable Boolean zeroIsAValue;

    AutoIds(InsertPlan plan, Sequences sequences, NativeCounters counters, ShardSession session) {
        this.plan = plan;
        this.sequences = sequences;
        this.counters = counters;
        this.session = session;
    }

    Filled fill(Insert statement, List<List<Expression>> rows) {
        if (plan.target().table().kind() == Table.Kind.SEQUENCE) {
            sequences.forget(plan.target().table());
        }
        Column column = plan.target().autoColumn();
        if (column == null) {
            return new Filled(statement, rows, List.of());
        }
        int position = InsertPlan.positionOf(column.name(), statement);
        List<Expression> ids = position < 0
                ? new ArrayList<>(Collections.nCopies(rows.size(), Literal.NULL))
                : given(rows.stream().map(row -> row.get(position)).toList(), column);
        List<Literal> generated = generate(ids, column);
        List<List<Expression>> filled = new ArrayList<>(rows.size());
        for (int i = 0; i < rows.size(); i++) {
            List<Expression> row = new ArrayList<>(rows.get(i));
            if (position < 0) {
                row.add(ids.get(i));
            } else {
                row.set(position, ids.get(i));
            }
            filled.add(row);
        }
        return new Filled(position < 0 ? withColumn(statement, column.name()) : statement, filled, generated);
    }

    /** The ids as literals, with NULL for each one that asks for a new id. */
    private List<Expression> given(List<Expression> values, Column column) {
        ColumnValues stored = ColumnValues.of(column);
        List<Expression> ids = new ArrayList<>();
        for (Expression value : evaluated(values)) {
            boolean asks = !(value instanceof Literal literal)
                    || literal.kind() == Literal.Kind.NULL
                    || (isZero(literal, stored) && !zeroIsAValue());
            ids.add(asks ? Literal.NULL : value);
        }
        return ids;
    }

    /** A value that is no number becomes 0 too, if the server accepts it at all, so that is left to fail. */
    private static boolean isZero(Literal literal, ColumnValues column) {
        return VindexValue.of(0).equals(column.stored(literal))
                || literal.value().matches("-?0*\\.[0-4][0-9]*");
    }

    /** The values, with each expression among them worked out by a server. */
    List<Expression> evaluated(List<Expression> values) {
        Predicate<Expression> computed = value -> !(value instanceof Literal || value instanceof Expression.Default);
        if (values.stream().noneMatch(computed)) {
            return values;
        }
        ShardCalls.coordinate(session, plan.target());
        try (SideConnection server =
                session.scratch(plan.target().table().keyspace().name())) {
            return values.stream()
                    .map(value -> computed.test(value) ? select(Printer.print(value), server) : value)
                    .toList();
        }
    }

    private Expression select(String expression, SideConnection server) {
        try (RowStream result = ShardCalls.rows(server.execute("select " + expression))) {
            return new CellLiterals(result.columns(), plan.target())
                    .literal(result.toList().getFirst(), 0);
        }
    }

    private boolean zeroIsAValue() {
        if (zeroIsAValue == null) {
            zeroIsAValue = ShardCalls.keepsZeroIds(session, plan.target().table());
        }
        return zeroIsAValue;
    }

    private List<Literal> generate(List<Expression> ids, Column column) {
        ColumnValues stored = ColumnValues.of(column);
        return plan.sequence() instanceof Table sequence
                ? fromSequence(ids, stored, sequence)
                : fromCounter(ids, stored);
    }

    /** As on one server, an id that a row names moves the ids of the rows after it. */
    private List<Literal> fromSequence(List<Expression> ids, ColumnValues stored, Table sequence) {
        List<Literal> generated = new ArrayList<>();
        for (int i = 0; i < ids.size(); ) {
            int wanted = (int) ids.subList(i, ids.size()).stream()
                    .takeWhile(Literal.NULL::equals)
                    .count();
            if (wanted > 0) {
                IdSteps steps = session.idSteps();
                long first = sequences.reserve(
                        sequence,
                        (long) wanted * steps.increment(),
                        plan.target().catalog(),
                        session);
                for (long taken = 0; taken < wanted; taken++) {
                    generated.add(Literal.of(steps.atOrAfter(BigInteger.valueOf(first + taken * steps.increment()))));
                    ids.set(i++, generated.getLast());
                }
            } else if (stored.stored((Literal) ids.get(i++)) instanceof VindexValue given) {
                sequences.pass(sequence, given.toString());
            } else if (unseen == null) {
                unseen = sequences.expectUnseenIds();
            }
        }
        return generated;
    }

    private List<Literal> fromCounter(List<Expression> ids, ColumnValues stored) {
        List<Literal> generated = new ArrayList<>();
        if (!ids.contains(Literal.NULL)) {
            return generated;
        }
        // Each batch asks the shards anew, as rows may have named their own ids since the last.
        NativeCounters.Counter earlier = counter;
        counter = counters.hold(plan.target(), session);
        if (earlier != null) {
            earlier.release();
        }
        IdSteps steps = session.idSteps();
        counter.advance(first -> {
            BigInteger next = first;
            for (int i = 0; i < ids.size(); i++) {
                if (ids.get(i).equals(Literal.NULL)) {
                    next = steps.atOrAfter(next);
                    generated.add(Literal.of(next));
                    ids.set(i, generated.getLast());
                    next = next.add(BigInteger.ONE);
                } else if (stored.stored((Literal) ids.get(i)) instanceof VindexValue given) {
                    next = next.max(new BigInteger(given.toString()).add(BigInteger.ONE));
                }
            }
            return next;
        });
        return generated;
    }

    static Insert withColumn(Insert insert, String column) {
        Insert.RowAlias alias = insert.rowAlias();
        if (alias != null && !alias.columns().isEmpty()) {
            alias = new Insert.RowAlias(
                    alias.name(), plus(alias.columns(), "_vt_" + alias.columns().size()));
        }
        return new Insert(
                insert.replace(),
                insert.modifiers(),
                insert.table(),
                plus(insert.columns(), column),
                insert.source(),
                alias,
                insert.onDuplicate(),
                insert.returning());
    }

    private static List<String> plus(List<String> names, String name) {
        return Stream.concat(names.stream(), Stream.of(name)).toList();
    }

    @Override
    public void close() {
        if (counter != null) {
            counter.release();
        }
        if (unseen != null) {
            unseen.close();
        }
    }
}
