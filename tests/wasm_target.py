"""The WebAssembly target as a `Kernel`, run by wasmtime or by a browser."""

from base64 import b64decode, b64encode

import numpy as np
import wasmtime

from critterlab.kernel import Access, Kernel, compile_wasm

PAGE = 65536


class WasmKernel(Kernel):
    def __init__(self, program):
        self.program, self.module = program, compile_wasm(program)

    def bind(self, *arrays, threads=1):
        views = self.program.as_words(arrays)
        cursor, scratch = 16, 32
        free, arguments = scratch + 4 * self.module.scratch_columns, []
        for words in views:
            arguments += [free, *words.shape, free + words.nbytes]
            free += words.nbytes + 4 * words.shape[1]
        places = list(zip(self.program.arguments, views, arguments[::4], strict=True))

        def run(steps):
            image = bytearray((free // PAGE + 1) * PAGE)
            for _, words, address in places:
                image[address : address + words.nbytes] = words.tobytes()
            image = self.execute(image, [cursor, len(views[0]), steps, scratch, *arguments])
            for access, words, address in places:
                if access is Access.UPDATE:
                    words.flat = np.frombuffer(image, np.uint32, words.size, address)

        return run

    def load(self):
        store = wasmtime.Store()
        return store, wasmtime.Module(store.engine, self.module.code)

    def execute(self, image, arguments):
        """The memory after one call."""
        store, compiled = self.load()
        limits = wasmtime.Limits(len(image) // PAGE, None)
        memory = wasmtime.Memory(store, wasmtime.MemoryType(limits))
        memory.write(store, image, 0)
        wasmtime.Instance(store, compiled, [memory]).exports(store)["run"](store, *arguments)
        return memory.read(store)


class BrowserKernel(WasmKernel):
    SCRIPT = """async ([code, image, words]) => {
        const bytes = (text) => Uint8Array.from(atob(text), (c) => c.charCodeAt(0));
        const memory = new WebAssembly.Memory({ initial: bytes(image).length / 65536 });
        const view = new Uint8Array(memory.buffer);
        view.set(bytes(image));
        const imports = { env: { __linear_memory: memory } };
        (await WebAssembly.instantiate(bytes(code), imports)).instance.exports.run(...words);
        return btoa(Array.from(view, (byte) => String.fromCharCode(byte)).join(""));
    }"""

    def __init__(self, program, page):
        super().__init__(program)
        self.page = page

    def execute(self, image, arguments):
        code, image = (b64encode(data).decode() for data in (self.module.code, image))
        return b64decode(self.page.evaluate(self.SCRIPT, [code, image, arguments]))
