// Godot's editor loads a game's assembly from memory, so .NET knows of no folder beside it in which to
// look for the library. Unity needs none of this, and lacks the types.
#if GODOT
using System;
using System.IO;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Runtime.Loader;

namespace Duels
{
    public static partial class Native
    {
        // NativeLibrary.SetDllImportResolver would do, but an assembly may call it only once, and the
        // game may need that call for another library.
        static Native()
        {
            var context = AssemblyLoadContext.GetLoadContext(typeof(Native).Assembly)!;
            context.ResolvingUnmanagedDll += LoadFromBaseDirectory;
            // The editor unloads the assembly after each build, which a handler left here would prevent.
            context.Unloading += unloading => unloading.ResolvingUnmanagedDll -= LoadFromBaseDirectory;
        }

        static IntPtr LoadFromBaseDirectory(Assembly importer, string name)
        {
            if (name != __DllName)
            {
                return IntPtr.Zero;
            }
            string file = OperatingSystem.IsWindows() ? $"{name}.dll"
                : OperatingSystem.IsMacOS() ? $"lib{name}.dylib"
                : $"lib{name}.so";
            // Unlike TryLoad, this throws with the path and the reason, such as a wrong architecture.
            return NativeLibrary.Load(Path.Combine(AppContext.BaseDirectory, file));
        }
    }
}
#endif
