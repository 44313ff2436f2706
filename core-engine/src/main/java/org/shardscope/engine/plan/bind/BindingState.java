package org.shardscope.engine.plan.bind;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** What binding has learnt about a statement so far. */
final class BindingState {
    /** CTEs and views that name each other twice double the statement at each level. */
    private static final int MAX_TABLES = 2_000;

    private final Map<String, Source> sources = new LinkedHashMap<>();
    private final Set<String> takenAliases = new HashSet<>();
    private final List<BoundQuery.WrittenName> writtenNames = new ArrayList<>();
    private @Nullable SqlError problem;
    private boolean reachesOutward;

    String uniqueAlias(String wanted) {
        if (takenAliases.size() >= MAX_TABLES) {
            throw SqlError.unsupported("more than " + MAX_TABLES + " tables in a statement, with its views and CTEs");
        }
        String alias = wanted;
        for (int copy = 2; !takenAliases.add(alias.toLowerCase(Locale.ROOT)); copy++) {
            alias = wanted + "_" + copy;
        }
        return alias;
    }

    void define(String alias, Source source) {
        sources.put(alias, source);
    }

    void written(TableName name, Map<String, String> nameByKeyspace) {
        writtenNames.add(new BoundQuery.WrittenName(name, nameByKeyspace));
    }

    void problem(ErrorCode code, String message) {
        if (problem == null) {
            problem = new SqlError(code, message);
        }
    }

    void reachesOutward() {
        reachesOutward = true;
    }

    BoundQuery result(Query query, List<String> columnNames) {
        return new BoundQuery(query, columnNames, sources, writtenNames, problem, reachesOutward);
    }
}
