/** Makes a local cluster to try things on: from a dump, or as a copy of a keyspace in production. */
@NullMarked
package org.shardscope.app.rehearse;

import org.jspecify.annotations.NullMarked;
