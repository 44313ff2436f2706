package org.shardscope.engine.exec.write;

import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.sql.Expression.Literal;

/**
 * The generated ids whose rows are not written yet. Those rows ask no other shard for duplicates, so a row that names
 * its own id has to look here.
 */
final class IdsInFlight {
    /** One statement's ids, from before it takes them until it has written them. */
    final class Claim implements AutoCloseable {
        private final Table table;
        private final Thread writer = Thread.currentThread();
        private final CompletableFuture<List<Literal>> ids = new CompletableFuture<>();

        private Claim(Table table) {
            this.table = table;
        }

        void took(List<Literal> generated) {
            ids.complete(generated);
        }

        @Override
        public void close() {
            ids.complete(List.of());
            claims.remove(this);
        }
    }

    private final Set<Claim> claims = ConcurrentHashMap.newKeySet();

    Claim claim(Table table) {
        Claim claim = new Claim(table);
        claims.add(claim);
        return claim;
    }

    /** Whether another statement is about to write one of these ids. */
    boolean hasAny(Table table, Set<Literal> written) {
        return claims.stream()
                .filter(claim -> claim.table.equals(table) && !claim.writer.equals(Thread.currentThread()))
                .anyMatch(claim -> claim.ids.join().stream().anyMatch(written::contains));
    }
}
