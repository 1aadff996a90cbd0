/**
 * Inserts straight-line code into class files, and writes simple subclasses.
 *
 * <p>No bytecode library is in every JDK from 17 on, and the worker may bring none. Code without jumps needs
 * no new stack map frames, so patching is only a matter of moving offsets, and loads no class.
 */
package branchlight.worker.bytecode;
