/** Threads, waits and files, as every module needs them. Nothing here knows of clusters. */
@NullMarked
package org.shardscope.client.support;

import org.jspecify.annotations.NullMarked;
