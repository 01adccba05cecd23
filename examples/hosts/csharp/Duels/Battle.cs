#nullable enable

using System;
using System.Runtime.InteropServices;

namespace Duels
{
    /// <summary>A duel in the Rust library. One thread may use it at a time.</summary>
    /// <remarks>A call that fails throws a <see cref="DuelException"/>.</remarks>
    public sealed unsafe class Battle : IDisposable
    {
        // There is no finalizer, since one could free the duel in the middle of a call.
        Duel* duel;

        Battle(Duel* duel) => this.duel = duel;

        Duel* Handle => duel != null ? duel : throw new ObjectDisposedException(nameof(Battle));

        public static Battle Start(DuelSettings settings)
        {
            Duel* duel;
            Check(Native.duel_new(&settings, &duel));
            return new Battle(duel);
        }

        public static Battle Load(ReadOnlySpan<byte> save)
        {
            Duel* duel;
            fixed (byte* bytes = save)
            {
                Check(Native.duel_load(bytes, (nuint)save.Length, &duel));
            }
            return new Battle(duel);
        }

        /// <summary>Plays one turn, or as far as its prompt.</summary>
        public View Step()
        {
            Check(Native.duel_step(Handle));
            return Look();
        }

        /// <summary>Answers a prompt with its command at this index.</summary>
        public View Choose(Prompt prompt, int index)
        {
            Check(Native.duel_choose(Handle, prompt.Who.Id, prompt.Serial, (nuint)index));
            return Look();
        }

        /// <summary>The latest view. Just after a start or a load, it has no events.</summary>
        public View Look()
        {
            DuelView view;
            Check(Native.duel_view(Handle, &view));
            return new View(view);
        }

        public byte[] Save()
        {
            nuint size;
            DuelResult sized = Native.duel_save(Handle, null, 0, &size);
            if (sized != DuelResult.ShortBuffer)
            {
                Check(sized);
            }
            var save = new byte[size];
            fixed (byte* bytes = save)
            {
                Check(Native.duel_save(Handle, bytes, size, &size));
            }
            return save;
        }

        /// <summary>A hash of the whole battle, which is the same on every platform.</summary>
        public ulong Checksum()
        {
            ulong checksum;
            Check(Native.duel_checksum(Handle, &checksum));
            return checksum;
        }

        public void Dispose()
        {
            Duel* freed = duel;
            duel = null;
            if (freed != null)
            {
                Check(Native.duel_free(freed));
            }
        }

        static void Check(DuelResult result)
        {
            if (result != DuelResult.Ok)
            {
                byte* message = null;
                Native.duel_last_error(&message);
                throw new DuelException(result, Marshal.PtrToStringUTF8((IntPtr)message));
            }
        }
    }

    public sealed class DuelException : Exception
    {
        public DuelResult Result { get; }

        internal DuelException(DuelResult result, string? message) : base(message) => Result = result;
    }
}
