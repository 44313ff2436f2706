package org.shardscope.client.admin.schema;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.support.Wire;
import vschema.Vschema;
import vtctldata.Vtctldata.ApplyVSchemaRequest;
import vtctldata.Vtctldata.GetKeyspacesRequest;
import vtctldata.Vtctldata.GetVSchemaRequest;

/** Reads and replaces keyspaces' VSchemas. */
public final class VSchemas {
    private final ClusterClient client;

    public VSchemas(ClusterClient client) {
        this.client = client;
    }

    public Vschema.Keyspace get(String keyspace) throws ClusterException {
        var request = GetVSchemaRequest.newBuilder().setKeyspace(keyspace).build();
        return client.vtctld().call(stub -> stub.getVSchema(request)).getVSchema();
    }

    /** Every keyspace's, by name. */
    public Map<String, Vschema.Keyspace> all() throws ClusterException {
        Map<String, Vschema.Keyspace> all = new TreeMap<>();
        for (var keyspace : client.vtctld()
                .call(stub -> stub.getKeyspaces(GetKeyspacesRequest.getDefaultInstance()))
                .getKeyspacesList()) {
            all.put(keyspace.getName(), get(keyspace.getName()));
        }
        return all;
    }

    /**
     * Has vtctld check a VSchema without applying it.
     *
     * @return warnings about vindex parameters that it does not know
     */
    public List<String> check(String keyspace, Vschema.Keyspace vschema) throws ClusterException {
        var request = request(keyspace, vschema).setDryRun(true).build();
        return client.vtctld().call(stub -> stub.applyVSchema(request)).getUnknownVindexParamsMap().entrySet().stream()
                .map(vindex -> "The vindex %s has parameters that the cluster does not know: %s."
                        .formatted(
                                vindex.getKey(),
                                String.join(", ", vindex.getValue().getParamsList())))
                .sorted()
                .toList();
    }

    /**
     * Replaces {@code original} with {@code edited}, and keeps any field of it that this client is too old to name.
     * vtctld cannot compare and set, so a change in the moment between the two calls here would still be overwritten.
     *
     * @throws ClusterException also if the cluster's VSchema is no longer {@code original}
     */
    public void replace(String keyspace, Vschema.Keyspace original, Vschema.Keyspace edited) throws ClusterException {
        if (!get(keyspace).equals(original)) {
            throw new ClusterException(
                    "The VSchema of " + keyspace + " was changed by someone else meanwhile, so nothing was applied.");
        }
        var request = request(keyspace, (Vschema.Keyspace) UnknownFields.carryOver(original, edited))
                .build();
        client.vtctld().call(Wire.CHANGE_DEADLINE, stub -> stub.applyVSchema(request));
    }

    private static ApplyVSchemaRequest.Builder request(String keyspace, Vschema.Keyspace vschema) {
        return ApplyVSchemaRequest.newBuilder().setKeyspace(keyspace).setVSchema(vschema);
    }

    /** A VSchema names one column, or a list of them. */
    public static List<String> columnsOf(Vschema.ColumnVindex use) {
        return use.getColumn().isEmpty() ? use.getColumnsList() : List.of(use.getColumn());
    }
}
