package org.shardscope.app.schema.diff;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.shardscope.engine.sql.TableElement;
import org.shardscope.engine.sql.TableKey;

/**
 * A column, an index or a constraint, in the form in which two are compared.
 *
 * @param name empty if its definition leaves that to the server
 * @param meaning equal for two that a server would make alike, whatever their names
 * @param sql its definition; empty for an index that the server makes for a foreign key
 * @param columns those that it names, in lower case and in their order. A column has those that it is computed from
 */
record TablePart(TableElement element, String name, String meaning, String sql, List<String> columns) {
    /** What Vitess adds to a constraint's name in each online change. */
    private static final Pattern ONLINE_SUFFIX = Pattern.compile("_[0-9a-z]{25}$");

    String lowerName() {
        return name.toLowerCase(Locale.ROOT);
    }

    boolean hasNameOf(TablePart other) {
        return lowerName().equals(other.lowerName())
                || (!(element instanceof TableKey)
                        && ONLINE_SUFFIX
                                .matcher(lowerName())
                                .replaceFirst("")
                                .equals(ONLINE_SUFFIX.matcher(other.lowerName()).replaceFirst("")));
    }

    boolean startsWith(List<String> leading) {
        return Collections.indexOfSubList(columns, leading) == 0;
    }
}
