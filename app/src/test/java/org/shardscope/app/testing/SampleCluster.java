package org.shardscope.app.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ClusterSource;
import org.shardscope.app.connections.LocalClusterSource;
import org.shardscope.client.ClusterException;

/** Gives tests a {@link ClusterConnection} parameter: one real sample cluster, shared by the whole run. */
public final class SampleCluster implements ParameterResolver {
    private record Running(Path folder, ClusterSource source, ClusterConnection connection) implements AutoCloseable {
        @Override
        public void close() throws IOException {
            source.close();
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == ClusterConnection.class;
    }

    @Override
    public ClusterConnection resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return context.getRoot()
                .getStore(ExtensionContext.Namespace.GLOBAL)
                .getOrComputeIfAbsent(Running.class, _ -> start(), Running.class)
                .connection();
    }

    private static Running start() {
        try {
            Path folder = Files.createTempDirectory("shardscope-test");
            ClusterSource source = new LocalClusterSource(folder);
            return new Running(folder, source, Connections.patient(source.open(_ -> {})));
        } catch (IOException | ClusterException e) {
            throw new IllegalStateException("The sample cluster did not start", e);
        }
    }
}
