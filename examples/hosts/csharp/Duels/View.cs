#nullable enable

using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

// Copies of the structs in Native.g.cs, where each field is described. They point to no native
// memory, so a screen may keep them for as long as its animations take.
namespace Duels
{
    /// <summary>Everything that a screen shows.</summary>
    public sealed unsafe class View
    {
        public readonly DuelState State;
        public readonly uint Round;
        public readonly IReadOnlyList<BattleEvent> Events;
        public readonly IReadOnlyList<Combatant> Entities;
        public readonly IReadOnlyList<Prompt> Prompts;

        internal View(DuelView view)
        {
            State = view.state;
            Round = view.round;
            Events = Copy.List(view.events, view.event_count, one => new BattleEvent(one));
            Entities = Copy.List(view.entities, view.entity_count, one => new Combatant(one));
            Prompts = Copy.List(view.prompts, view.prompt_count, one => new Prompt(one));
        }

        public bool IsOver => State != DuelState.Ongoing && State != DuelState.Prompt;
    }

    public sealed unsafe class Who
    {
        public readonly uint Id;
        public readonly string Name;

        internal Who(DuelWho who)
        {
            Id = who.id;
            Name = Copy.Text(who.name);
        }
    }

    public sealed unsafe class BattleEvent
    {
        public readonly DuelEventKind Kind;
        public readonly Who? Entity, Other;
        public readonly long Amount;
        public readonly uint Absorbed;
        public readonly string Key, Text;

        internal BattleEvent(DuelEvent happened)
        {
            Kind = happened.kind;
            Entity = Copy.Who(happened.entity);
            Other = Copy.Who(happened.other);
            Amount = happened.amount;
            Absorbed = happened.absorbed;
            Key = Copy.Text(happened.key);
            Text = Copy.Text(happened.text);
        }

        public bool IsTelegraph => Kind is DuelEventKind.Telegraphed or DuelEventKind.Announced;
    }

    public sealed unsafe class Combatant
    {
        public readonly Who Who;
        public readonly DuelSide Side;
        public readonly DuelPresence Presence;
        public readonly uint Hp, MaxHp;
        public readonly IReadOnlyList<Status> Statuses;
        public readonly Intent? Intent;

        internal Combatant(DuelEntity entity)
        {
            Who = new Who(entity.who);
            Side = entity.side;
            Presence = entity.presence;
            Hp = entity.hp;
            MaxHp = entity.max_hp;
            Statuses = Copy.List(entity.statuses, entity.status_count, one => new Status(one));
            Intent = entity.intent == null ? null : new Intent(*entity.intent);
        }
    }

    public sealed unsafe class Status
    {
        public readonly string Key, Text;
        public readonly long Strength;
        public readonly uint Turns;

        internal Status(DuelStatus status)
        {
            Key = Copy.Text(status.key);
            Text = Copy.Text(status.text);
            Strength = status.strength;
            Turns = status.turns;
        }
    }

    public sealed unsafe class Intent
    {
        public readonly string Key, Text;
        public readonly Who? Target;
        public readonly uint Power, Blows;

        internal Intent(DuelIntent intent)
        {
            Key = Copy.Text(intent.key);
            Text = Copy.Text(intent.text);
            Target = Copy.Who(intent.target);
            Power = intent.power;
            Blows = intent.blows;
        }
    }

    public sealed unsafe class Prompt
    {
        public readonly Who Who;
        public readonly ulong Serial;
        public readonly IReadOnlyList<Command> Commands;

        internal Prompt(DuelPrompt prompt)
        {
            Who = new Who(prompt.who);
            Serial = prompt.serial;
            Commands = Copy.List(prompt.commands, prompt.command_count, one => new Command(one));
        }
    }

    public sealed unsafe class Command
    {
        public readonly string Key;
        public readonly Who? Target;

        internal Command(DuelCommand command)
        {
            Key = Copy.Text(command.key);
            Target = Copy.Who(command.target);
        }
    }

    static unsafe class Copy
    {
        public static string Text(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text)!;

        public static Who? Who(DuelWho who) => who.id == Native.DUEL_NOBODY ? null : new Who(who);

        public static TCopy[] List<T, TCopy>(T* items, nuint count, Func<T, TCopy> copy)
            where T : unmanaged
        {
            var copies = new TCopy[count];
            for (int i = 0; i < copies.Length; i++)
            {
                copies[i] = copy(items[i]);
            }
            return copies;
        }
    }
}
