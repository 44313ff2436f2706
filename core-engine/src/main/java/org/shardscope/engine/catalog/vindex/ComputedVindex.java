package org.shardscope.engine.catalog.vindex;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A vindex that needs no table. Two of them with equal {@code type} and {@code params} place equal values together.
 */
public record ComputedVindex(String name, String type, Map<String, String> params, KeyFunction function)
        implements Vindex {

    @Override
    public int cost() {
        return function.cost();
    }

    @Override
    public boolean unique() {
        return true;
    }

    public int columnCount() {
        return function.columnCount();
    }

    /** The id for one value of each column, or null if they map to no shard. */
    public @Nullable KeyspaceId map(List<VindexValue> values) {
        byte[] id = function.apply(values);
        return id == null ? null : new KeyspaceId(id);
    }

    /** Whether {@link #mapLeading} narrows anything. */
    public boolean routesLeadingColumns() {
        return function instanceof MultiColumnFunction
                || (function instanceof RegionFunction region && region.regions() == null);
    }

    /** The range of the rows whose first columns have these values, or null if they map to no shard. */
    public @Nullable KeyRange mapLeading(List<VindexValue> values) {
        byte[] prefix = function.prefix(values);
        return prefix == null ? null : KeyRange.startingWith(prefix);
    }

    /** Whether {@link #mapBytePrefix} narrows anything, so that {@code LIKE 'p%'} routes. */
    public boolean routesBytePrefixes() {
        return function instanceof PiecewiseFunction;
    }

    /** The range of the rows whose value begins with these bytes. */
    public KeyRange mapBytePrefix(byte[] prefix) {
        return function instanceof PiecewiseFunction pieces
                ? KeyRange.startingWith(pieces.ofPrefix(prefix))
                : KeyRange.ALL;
    }

    /** Whether ids keep the order of bytes ({@code binary}) or of numbers ({@code numeric}), so that ranges route. */
    public boolean ordered() {
        return function == SimpleFunction.BINARY || function == SimpleFunction.NUMERIC;
    }

    public boolean sameFunctionAs(ComputedVindex other) {
        return type.equals(other.type) && params.equals(other.params);
    }
}
